// Rancher does not run here. Its objects are written by the test, and the API server and controllers are real.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cleanupJob, importManifest, made } from '../test/support/rancher-import.js';
import { startLab, until } from './lab.js';
import { contentsOf, outcomeOf, repairer } from './repairing.js';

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
describe('importing again', () => {
  const [HOME, ACCOUNTS] = ['cattle-system', 'cattle-impersonation-system'];
  const finalizers = ['controller.cattle.io/namespace-auth'];
  const AS_AGENT = '--as system:serviceaccount:cattle-system:cattle';
  const refusalOf = (command) => until(async () => (await lab.exec(['sh', '-c', command])).stderr);

  const deadWebhook = (kind, resource, operations) =>
    made(
      'admissionregistration.k8s.io/v1',
      `${kind}WebhookConfiguration`,
      { name: 'rancher.cattle.io' },
      {
        webhooks: [
          {
            name: `rancher.cattle.io.${resource}`,
            admissionReviewVersions: ['v1'],
            sideEffects: 'None',
            clientConfig: { service: { namespace: HOME, name: 'rancher-webhook' } },
            rules: [{ apiGroups: [''], apiVersions: ['v1'], operations, resources: [resource] }],
          },
        ],
      },
    );

  test.each([false, true])('the import is refused, one fix, and it applies; dead webhooks: %s', async (areDead) => {
    const containers = [{ name: 'web', image: 'lab.invalid/web:1' }];
    const labels = { app: 'web' };
    await lab.apply([
      importManifest(),
      [ACCOUNTS, 'shop'].map((name) => made('v1', 'Namespace', { name, finalizers })),
      made('v1', 'Secret', { namespace: 'shop', name: 'orders' }, { stringData: { key: 'kept' } }),
      made(
        'apps/v1',
        'Deployment',
        { namespace: 'shop', name: 'web' },
        { spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } } },
      ),
    ]);
    // As a controller adds it. One that was applied would be taken off again by the import.
    await lab.sh(`kubectl patch namespace ${HOME} -p '${JSON.stringify({ metadata: { finalizers } })}'`);
    if (areDead) {
      await lab.apply([
        deadWebhook('Validating', 'namespaces', ['CREATE', 'UPDATE']),
        deadWebhook('Mutating', 'secrets', ['UPDATE', 'DELETE']),
      ]);
      await refusalOf('kubectl create namespace probe --dry-run=server');
    }
    await lab.sh(`kubectl delete namespace ${HOME} ${ACCOUNTS} --wait=false`);
    await until(async () => !(await lab.get(`-n ${HOME} serviceaccounts`)).items.length);
    await expect(lab.apply(importManifest())).rejects.toThrow(/"cattle" is forbidden: .* being terminated/);
    const usersOwn = async () => [
      await contentsOf(lab, 'namespace shop'),
      await contentsOf(lab, '-n shop all,secrets'),
    ];
    const before = await usersOwn();

    // Its program does not run here, so the test gives the Job its fate: stuck, or ending while fix waits.
    await lab.apply(cleanupJob());
    const { fix, undo, folder } = repairer(lab, `import-${areDead}`);
    const unschedulable = '{"status":{"conditions":[{"type":"PodScheduled","status":"False"}]}}';
    if (areDead)
      await until(() => lab.sh(`kubectl patch $(kubectl get pods -o name) --subresource status -p '${unschedulable}'`));
    const fixing = fix('--all');
    if (!areDead) {
      await until(() => lab.sh(`grep begun ${folder}/runs/1/journal.jsonl && kubectl delete job --all`));
    }
    expect(outcomeOf(await fixing)).toEqual([
      0,
      'rancher/cleanup-running repaired',
      ...(areDead ? ['rancher/webhook-unavailable repaired'] : []),
      'api/finalizer-stuck repaired',
    ]);
    await lab.apply(importManifest());
    expect((await lab.get('-n default jobs,pods')).items).toEqual([]);
    expect(await usersOwn()).toEqual(before);
    if (!areDead) return;
    expect(outcomeOf(await undo())).toEqual([
      0,
      'api/finalizer-stuck kept',
      'rancher/webhook-unavailable undone',
      'rancher/cleanup-running kept',
    ]);
    await lab.sh('kubectl delete validatingwebhookconfiguration,mutatingwebhookconfiguration rancher.cattle.io');
  });

  test('failed impersonation is told apart, from the state and from the real refusal', async () => {
    const told = async (id) => {
      const refusal = await refusalOf(`kubectl ${AS_AGENT} -n ${ACCOUNTS} create secret generic t --dry-run=server`);
      const input = `impersonation: error ensuring secret for service account cattle-impersonation-u-7: ${refusal}`;
      expect((await lab.report([], { input })).findings[0].id).toBe(id);
      return obstacle();
    };
    const obstacle = async () =>
      (await lab.report(['cluster'])).findings.find(({ id }) => id === 'rancher/impersonation-failed');
    await lab.apply([made('v1', 'Namespace', { name: ACCOUNTS, finalizers }), importManifest()]);
    expect(await obstacle()).toBeUndefined();

    await lab.sh('kubectl delete clusterrolebinding cattle-admin-binding');
    expect((await told('api/rbac-forbidden')).facts).toMatchObject({
      obstacle: 'rbac',
      denied: expect.stringContaining('secrets'),
    });
    await lab.sh(`kubectl create clusterrolebinding own --clusterrole cluster-admin --serviceaccount ${HOME}:cattle`);
    expect(await obstacle()).toBeUndefined();

    await lab.sh(`kubectl -n ${ACCOUNTS} create quota few --hard secrets=0`);
    await until(async () => Boolean((await lab.get(`-n ${ACCOUNTS} quota few`)).status.used));
    expect((await told('api/quota-exceeded')).facts).toMatchObject({ obstacle: 'quota', quota: 'few' });

    await lab.sh(`kubectl delete namespace ${ACCOUNTS} --wait=false`);
    await until(async () => !(await lab.get(`-n ${ACCOUNTS} quota`)).items.length);
    expect(await told('api/namespace-terminating')).toMatchObject({
      facts: { obstacle: 'termination' },
      causedBy: [expect.stringContaining('api/namespace-terminating')],
    });
  });
});
