// Objects in the shapes of Rancher's pkg/systemtemplate/template.go and pkg/controllers/management/usercontrollers.
const RBAC = 'rbac.authorization.k8s.io';
const namespace = 'cattle-system';
const labels = { 'cattle.io/creator': 'norman' };

export const made = (apiVersion, kind, metadata, rest = {}) => ({ apiVersion, kind, metadata, ...rest });
const variables = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

const grant = (role, binding, rules, subject, more = {}) => [
  made(`${RBAC}/v1`, 'ClusterRole', { name: role, ...more }, { rules }),
  made(
    `${RBAC}/v1`,
    'ClusterRoleBinding',
    { name: binding, ...more },
    { roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role }, subjects: [subject] },
  ),
];

export function agentDeployment(env = {}) {
  const app = { app: 'cattle-cluster-agent' };
  const container = {
    name: 'cluster-register',
    image: 'lab.invalid/rancher-agent:1',
    env: variables({ CATTLE_SERVER: 'https://rancher.example.com', CATTLE_CLUSTER: 'true', ...env }),
    volumeMounts: [{ name: 'cattle-credentials', mountPath: '/cattle-credentials', readOnly: true }],
  };
  const volumes = [{ name: 'cattle-credentials', secret: { secretName: 'cattle-credentials-7c1f0a2' } }];
  const template = {
    metadata: { labels: app },
    spec: { serviceAccountName: 'cattle', containers: [container], volumes },
  };
  return made(
    'apps/v1',
    'Deployment',
    { namespace, name: app.app },
    { spec: { selector: { matchLabels: app }, template } },
  );
}

/** All that the command on a cluster's Registration tab applies, in its order. */
export const importManifest = () => [
  ...grant(
    'proxy-clusterrole-kubeapiserver',
    'proxy-role-binding-kubernetes-master',
    [{ apiGroups: [''], resources: ['nodes/metrics', 'nodes/proxy'], verbs: ['get', 'create'] }],
    { apiGroup: RBAC, kind: 'User', name: 'kube-apiserver' },
  ),
  made('v1', 'Namespace', { name: namespace }),
  made('v1', 'ServiceAccount', { namespace, name: 'cattle' }),
  ...grant(
    'cattle-admin',
    'cattle-admin-binding',
    [
      { apiGroups: ['*'], resources: ['*'], verbs: ['*'] },
      { nonResourceURLs: ['*'], verbs: ['*'] },
    ],
    { kind: 'ServiceAccount', namespace, name: 'cattle' },
    { labels },
  ),
  made(
    'v1',
    'Secret',
    { namespace, name: 'cattle-credentials-7c1f0a2' },
    { data: { url: btoa('https://rancher.example.com'), token: btoa('planted-token'), namespace: btoa('c-m-7k2p') } },
  ),
  agentDeployment(),
  made(
    'v1',
    'Service',
    { namespace, name: 'cattle-cluster-agent' },
    {
      spec: {
        selector: { app: 'cattle-cluster-agent' },
        ports: [{ name: 'https-internal', port: 443, targetPort: 444 }],
      },
    },
  ),
];

export function cleanupJob(metadata = {}) {
  const env = variables({ CLUSTER_CLEANUP: 'true', SLEEP_FIRST: 'true' });
  const containers = [{ name: 'cleanup-agent', image: 'lab.invalid/rancher-agent:1', imagePullPolicy: 'Always', env }];
  return made(
    'batch/v1',
    'Job',
    { namespace: 'default', name: 'cattle-cleanup-x7k2p', labels, ...metadata },
    { spec: { template: { spec: { restartPolicy: 'OnFailure', containers } } } },
  );
}
