import { afterAll, beforeAll, expect, test } from 'vitest';
import { startLab, until } from './lab.js';
import { repairer } from './repairing.js';

let lab;
beforeAll(async () => {
  lab = await startLab({ node: false });
});
afterAll(() => lab?.stop());

const object = (apiVersion, kind, metadata, rest = {}) => ({ apiVersion, kind, metadata, ...rest });
const firstOf = async (...args) => (await lab.report(['cluster', ...args])).findings[0]?.id;

test('a stuck cluster is followed through its plan Secret', async () => {
  const definition = (group, version, kind) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const spec = {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    };
    return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { name: `${plural}.${group}` }, { spec });
  };
  const namespace = 'fleet-default';
  await lab.apply([
    object('v1', 'Namespace', { name: namespace }),
    definition('cluster.x-k8s.io', 'v1beta2', 'Machine'),
    definition('provisioning.cattle.io', 'v1', 'Cluster'),
  ]);
  await lab.sh('kubectl wait --for condition=Established crd --all');
  const plan = '{"files":[]}';
  const all = ['etcd', 'control-plane', 'worker'];
  for (const [id, roles, stringData, message] of [
    ['provisioning/roles-missing', ['etcd'], {}],
    ['provisioning/agent-not-checked-in', all, { plan }],
    ['provisioning/plan-failed', all, { plan, 'failed-checksum': 'ab12' }],
    ['provisioning/probes-pending', all, { plan, appliedPlan: plan, 'probe-statuses': '{"etcd":{}}' }],
    [
      'rancher/cluster-agent-disconnected',
      all,
      { plan, appliedPlan: plan, 'probe-statuses': '{}' },
      'waiting for cluster agent to connect',
    ],
  ]) {
    const labels = Object.fromEntries(roles.map((role) => [`rke.cattle.io/${role}-role`, 'true']));
    const conditions = message ? [{ type: 'Reconciled', status: 'Unknown', message }] : [];
    await lab.apply([
      object('provisioning.cattle.io/v1', 'Cluster', { namespace, name: 'edge' }),
      object(
        'cluster.x-k8s.io/v1beta2',
        'Machine',
        { namespace, name: 'custom-1', labels },
        { spec: { clusterName: 'edge' }, status: { conditions } },
      ),
      object(
        'v1',
        'Secret',
        { namespace, name: 'custom-1-machine-plan' },
        { type: 'rke.cattle.io/machine-plan', stringData },
      ),
    ]);
    expect(await firstOf('-n', namespace, 'clusters.provisioning.cattle.io/edge')).toBe(id);
  }
});

test.each([false, true])('one fix lets the import apply; dead webhooks: %s', async (hasWebhook) => {
  const names = ['cattle-system', 'cattle-impersonation-system'];
  const finalizers = ['controller.cattle.io/namespace-auth'];
  const manifest = [
    object('v1', 'Namespace', { name: names[0] }),
    object('v1', 'ServiceAccount', { namespace: names[0], name: 'cattle' }),
  ];
  await lab.apply([...names, 'shop'].map((name) => object('v1', 'Namespace', { name, finalizers })));
  await lab.sh(`kubectl delete namespace ${names.join(' ')} --wait=false`);
  const webhook = {
    name: 'rancher.cattle.io.namespaces',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: names[0], name: 'rancher-webhook' } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['namespaces'] }],
  };
  if (hasWebhook)
    await lab.apply(
      object(
        'admissionregistration.k8s.io/v1',
        'ValidatingWebhookConfiguration',
        { name: 'rancher.cattle.io' },
        { webhooks: [webhook] },
      ),
    );
  await until(() =>
    expect(lab.sh(`kubectl -n ${names[0]} create serviceaccount cattle --dry-run=server`))
      .rejects.toThrow(/being terminated/)
      .then(() => true),
  );
  expect(await repairer(lab, `import-${hasWebhook}`).fix('--all')).toMatchObject({ status: 0 });
  await lab.apply(manifest);
  expect((await lab.get('namespace shop')).status.phase).toBe('Active');
});
