import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnoseEntries } from '../src/sources/cluster/diagnose-cluster.js';
import { folderWith, kubevet } from './support/command.js';

const namespace = 'fleet-default';
const PLAN = '{"files":[{"content":"very-private"}]}';
const APPLIED = { plan: PLAN, appliedPlan: PLAN };
const CHECK_IN = 'waiting for agent to check in and apply initial plan';
const waiting = (type, message) => ({ conditions: [{ type, status: 'Unknown', reason: 'Waiting', message }] });

function cluster(message, data, roles = ['etcd', 'control-plane', 'worker']) {
  const labels = Object.fromEntries(roles.map((role) => [`rke.cattle.io/${role}-role`, 'true']));
  const encoded = Object.fromEntries(Object.entries(data).map(([key, text]) => [key, btoa(text)]));
  return [
    {
      apiVersion: 'rke.cattle.io/v1',
      kind: 'RKEControlPlane',
      metadata: { namespace, name: 'edge' },
      status: waiting('Ready', data.plan ? `configuring bootstrap node(s) custom-1: ${message}` : message),
    },
    {
      apiVersion: 'cluster.x-k8s.io/v1beta2',
      kind: 'Machine',
      metadata: { namespace, name: 'custom-1', labels: { ...labels, 'rke.cattle.io/node-name': 'rack-1' } },
      spec: { clusterName: 'edge' },
    },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'rke.cattle.io/machine-plan',
      metadata: { namespace, name: 'custom-1-machine-plan' },
      data: encoded,
    },
  ];
}
const FAILED = cluster(CHECK_IN, { plan: PLAN, 'failed-checksum': 'ab12', 'failure-count': '1' });
const run = (items, ...args) =>
  kubevet(args, { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) }).stdout;

test.each([
  [
    'provisioning/roles-missing',
    'registered',
    cluster('waiting for at least one control plane, etcd, and worker node to be registered', {}, ['etcd']),
  ],
  ['provisioning/agent-not-checked-in', 'registered', cluster(CHECK_IN, { plan: PLAN })],
  ['provisioning/plan-failed', 'plan-delivered', FAILED],
  [
    'provisioning/probes-pending',
    'plan-applied',
    cluster('waiting for probes: etcd', { ...APPLIED, 'probe-statuses': '{"etcd":{}}' }),
  ],
  ['rancher/cluster-agent-disconnected', 'probes-passed', cluster('waiting for cluster agent to connect', APPLIED)],
])('a dump gives %s alone', (id, stage, items) => {
  const text = run(items, '-o', 'json');
  const { findings, machines } = JSON.parse(text);
  expect(findings.map((one) => one.id)).toEqual([id]);
  expect(machines).toMatchObject([{ host: 'rack-1', stage, awaited: id !== 'provisioning/roles-missing' }]);
  expect(text).not.toContain(btoa(PLAN));
});

test('the table names the awaited machine, and says when Secrets were not read', () => {
  expect(run(FAILED)).toContain('edge waits for rack-1');
  expect(run(FAILED.slice(0, 2), '-o', 'markdown')).toContain('from conditions alone');
});

test('a journal beside the objects puts the cause first', async () => {
  const folder = folderWith({
    log: 'level=error msg="error while staging: not found: failed to get image rancher/system-agent-installer-rke2:v1.30.2-rke2r1"\n',
  });
  const read = async (sink) => {
    for (const object of FAILED) await sink.add({ type: 'object', object });
  };
  const [cause, symptom] = (await diagnoseEntries(read, { logs: [join(folder, 'log')] })).findings;
  expect(cause.id).toBe('provisioning/installer-image-unavailable');
  expect(symptom).toMatchObject({ id: 'provisioning/plan-failed', causedBy: [cause.key] });
});

test.each([
  [
    'rancher/cleanup-running',
    { apiVersion: 'batch/v1', kind: 'Job', metadata: { namespace: 'default', name: 'cattle-cleanup-x1' } },
  ],
  [
    'rancher/impersonation-failed',
    {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { namespace: 'cattle-impersonation-system', name: 'few' },
      status: { hard: { secrets: '2' }, used: { secrets: '2' } },
    },
  ],
])('what an earlier Rancher left gives %s', (id, object) => {
  expect(JSON.parse(run([object], '-o', 'json')).findings.map((one) => one.id)).toContain(id);
});
