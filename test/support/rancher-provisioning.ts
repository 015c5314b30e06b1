// A custom cluster in the shapes of Rancher's pkg/controllers/capr and pkg/capr/planner, and of Cluster API.
import { createHash } from 'node:crypto';
import { ago } from './objects.js';
import { made } from './rancher-import.js';

const namespace = 'fleet-default';
export const PLAN = '{"files":[{"content":"very-private"}],"instructions":[{"name":"install"}]}';
export const checksumOf = (text) => createHash('sha256').update(text).digest('hex');
const APPLIED = { plan: PLAN, appliedPlan: PLAN, 'applied-checksum': checksumOf(PLAN) };
export const CHECK_IN = 'waiting for agent to check in and apply initial plan';
export const NO_ROLE = 'waiting for at least one control plane, etcd, and worker node to be registered';

/** The five ways in which a cluster sticks: the first finding, and what the first machine says and holds. */
export const STALLS = {
  'provisioning/roles-missing': { stage: 'registered', message: NO_ROLE, hasWorker: false },
  'provisioning/agent-not-checked-in': { stage: 'registered', message: CHECK_IN, data: { plan: PLAN } },
  'provisioning/plan-failed': {
    stage: 'plan-delivered',
    message: CHECK_IN,
    data: { plan: PLAN, 'failed-checksum': checksumOf(PLAN), 'failure-count': '1' },
  },
  'provisioning/probes-pending': {
    stage: 'plan-applied',
    message: 'waiting for probes: etcd, kube-apiserver',
    data: {
      ...APPLIED,
      'probe-statuses': '{"kubelet":{"healthy":true},"etcd":{},"kube-apiserver":{"failureCount":9}}',
    },
  },
  'rancher/cluster-agent-disconnected': {
    stage: 'probes-passed',
    message: 'waiting for cluster agent to connect',
    data: { ...APPLIED, 'probe-statuses': '{"kubelet":{"healthy":true}}' },
  },
};

/** Four machines, of which rack-1 is set up first. Without a `message` all have joined. `age` is the wait, in seconds. */
export function customCluster({
  message,
  data = {},
  hasWorker = true,
  version = 'v1beta1',
  age = 3600,
  name = 'edge',
}) {
  const time = ago(age);
  const waiting = (type, text, reason = 'Waiting', status = 'Unknown') =>
    message ? { type, status, reason, message: text, lastTransitionTime: time } : { type, status: 'True' };
  const told = message === NO_ROLE ? message : `configuring bootstrap node(s) custom-${name}1: ${message}`;
  const ofCluster = (...types) =>
    types.map((type) => ({ ...waiting(type, told), lastTransitionTime: undefined, lastUpdateTime: time }));

  function machine(number, roles) {
    const own = `custom-${name}${number}`;
    const labels = {
      'cluster.x-k8s.io/cluster-name': name,
      'rke.cattle.io/node-name': `rack-${number}`,
      ...Object.fromEntries(roles.map((role) => [`rke.cattle.io/${role}-role`, 'true'])),
    };
    const annotations = { 'rke.cattle.io/address': `192.0.2.${number}` };
    const isFirst = number === 1 && message !== NO_ROLE;
    const unready =
      version === 'v1beta1'
        ? [
            waiting('Ready', '1 of 2 completed', 'WaitingForInfrastructure', 'False'),
            waiting('InfrastructureReady', undefined, 'WaitingForInfrastructure', 'False'),
            waiting('NodeHealthy', undefined, 'WaitingForNodeRef', 'False'),
          ]
        : ['Ready', 'NodeHealthy', 'NodeReady'].map((type) =>
            waiting(type, 'Waiting for CustomMachine to report spec.providerID', 'InspectionFailed'),
          );
    const reconciled = waiting('Reconciled', isFirst ? message : 'waiting for control plane to be available');
    const plan = !message ? APPLIED : isFirst ? data : {};
    const metadata = { namespace, name: own, labels, creationTimestamp: time };
    return [
      made(`cluster.x-k8s.io/${version}`, 'Machine', metadata, {
        spec: { clusterName: name, bootstrap: { configRef: { name: own } }, infrastructureRef: { name: own } },
        status: { conditions: [...unready, reconciled], ...(!message && { nodeRef: { name: `rack-${number}` } }) },
      }),
      made('rke.cattle.io/v1', 'CustomMachine', metadata, {
        status: { conditions: [{ type: 'Ready', status: 'True' }] },
      }),
      made('rke.cattle.io/v1', 'RKEBootstrap', { ...metadata, annotations }),
      made(
        'v1',
        'Secret',
        {
          ...metadata,
          name: `${own}-machine-plan`,
          labels: {
            ...labels,
            'rke.cattle.io/machine-name': own,
            ...(isFirst && { 'rke.cattle.io/init-node': 'true' }),
          },
          annotations: { ...annotations, ...(plan.plan && { 'rke.cattle.io/plan-last-updated': time }) },
        },
        {
          type: 'rke.cattle.io/machine-plan',
          data: Object.fromEntries(Object.entries(plan).map(([key, text]) => [key, btoa(text)])),
        },
      ),
    ];
  }

  const server = ['etcd', 'control-plane'];
  return [
    made(
      'provisioning.cattle.io/v1',
      'Cluster',
      { namespace, name },
      { status: { conditions: ofCluster('Ready', 'Updated', 'Provisioned') } },
    ),
    made(
      'rke.cattle.io/v1',
      'RKEControlPlane',
      { namespace, name },
      {
        spec: { kubernetesVersion: 'v1.30.4+rke2r1' },
        status: { conditions: ofCluster('Ready'), ...(!message && { agentConnected: true }) },
      },
    ),
    ...[2, 3, 1].flatMap((number) => machine(number, server)),
    ...machine(4, hasWorker ? ['worker'] : server),
  ];
}
