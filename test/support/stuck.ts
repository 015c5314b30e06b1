import { ago, CRASHING, clusterObject, condition, node, object, ownedBy, pod, READY, SHOP } from './objects.js';

export const RANCHERS = 'controller.cattle.io/namespace-auth';

export const deleted = (finalizers, more = {}) => ({ metadata: { deletionTimestamp: ago(900), finalizers, ...more } });
export const closing = (name, finalizers = []) =>
  clusterObject('Namespace', name, { ...deleted(finalizers), status: { phase: 'Terminating' } });
export const inNamespace = (namespace, kind, name, rest = {}) =>
  object(kind, name, { metadata: { namespace }, ...rest });

export const webhook = (name, namespace, service, resources = ['secrets']) => ({
  name,
  failurePolicy: 'Fail',
  clientConfig: { service: { namespace, name: service }, caBundle: 'Y2E=' },
  rules: [{ apiGroups: [''], operations: ['UPDATE'], resources }],
});

export const configuration = (name, ...webhooks) => clusterObject('ValidatingWebhookConfiguration', name, { webhooks });

export const deadApi = (name = 'v1beta1.metrics.k8s.io', namespace = 'monitoring') =>
  clusterObject('APIService', name, {
    spec: { group: name.replace(/^\w+\./, ''), version: name.split('.')[0], service: { namespace, name: 'metrics' } },
    status: { conditions: [condition('Available', 'False', { reason: 'ServiceNotFound' })] },
  });

/** A Deployment whose second revision crashes. `isOldRunning` is whether a pod of the first is still there. */
export function badRollout({ metadata, spec, isOldRunning = true } = {}) {
  const template = (version, labels) => ({
    metadata: { labels: { app: 'web', ...labels } },
    spec: {
      containers: [{ name: 'app', image: `app:${version}`, env: [{ name: 'DSN', value: `planted-${version}` }] }],
    },
  });
  const deployment = object('Deployment', 'web', {
    apiVersion: 'apps/v1',
    metadata: { generation: 2, ...metadata },
    spec: { replicas: 1, template: template(2), ...spec },
    status: { observedGeneration: 2, replicas: 2, readyReplicas: 1 },
  });
  const revisions = [READY, CRASHING].flatMap((state, i) => {
    const annotations = {
      'deployment.kubernetes.io/revision': `${i + 1}`,
      'kubernetes.io/change-cause': `change ${i + 1}`,
    };
    const set = object('ReplicaSet', `web-${i + 1}`, {
      apiVersion: 'apps/v1',
      metadata: { annotations, ownerReferences: ownedBy(deployment), creationTimestamp: ago(900) },
      spec: { template: template(i + 1, { 'pod-template-hash': `h${i}` }) },
    });
    return i || isOldRunning
      ? [set, pod(`web-${i + 1}-a`, state, { metadata: { ownerReferences: ownedBy(set) } })]
      : [set];
  });
  return [SHOP, node('node-a'), deployment, ...revisions];
}
