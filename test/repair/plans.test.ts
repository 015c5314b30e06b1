// What each repair offers and refuses. The API server is a stand-in.
import { describe, expect, test } from 'vitest';
import { applyFix, previewFix } from '../../src/repair/run/fix.js';
import { History } from '../../src/repair/run/journal.js';
import { Site } from '../../src/repair/site.js';
import { status } from '../support/api-server.js';
import { changingCluster } from '../support/changing-cluster.js';
import { clusterObject, condition, node, object, pod, READY, SHOP } from '../support/objects.js';
import {
  badRollout,
  closing,
  configuration,
  deadApi,
  deleted,
  inNamespace,
  RANCHERS,
  webhook,
} from '../support/stuck.js';

/** Runs `fix --apply`. `meanwhile` happens while the question is on the screen. */
async function fix(cluster, { meanwhile = () => {}, ...options } = {}) {
  const site = new Site({ kubeconfig: cluster.kubeconfig, node: false, env: {} });
  const asked = [];
  const approve = async (plan) => (await meanwhile(asked.push(plan))) !== false;
  const { report, status } = await applyFix(site, new History(cluster.state), { approve }, { wait: 0, ...options });
  site.disconnect();
  return { ...report, status, asked };
}

async function expectRefusal(objects, reason, { denied, ...options } = {}) {
  const cluster = await changingCluster(objects);
  cluster.intercept = ({ path }) => (denied && path.endsWith(denied) ? status(403, 'Forbidden') : undefined);
  const report = await fix(cluster, options);
  expect(report.repairs.map((one) => `${one.status}: ${one.reason}`)).toContainEqual(expect.stringMatching(reason));
  expect([report.status, cluster.writes]).toEqual([1, []]);
  expect(report.repairs.every(({ wayOut }) => wayOut)).toBe(true);
  return report;
}

const stepsOf = (report) => report.repairs.flatMap(({ steps }) => steps.map(({ text }) => text));
const POLICY = configuration('policy', webhook('check.example.com', 'policy', 'checker'));

describe('a webhook or an APIService', () => {
  const home = (name) => clusterObject('Namespace', name);
  const idle = (namespace, name) => inNamespace(namespace, 'Service', name, { spec: { selector: { app: name } } });

  test.each([
    ['its Service has no pods', [POLICY, home('policy'), idle('policy', 'checker')], /^refused: .* exists/],
    ['its namespace is in use', [POLICY, home('policy')], /^refused: .* namespace is in use/],
    ['its Service has no pods', [deadApi(), home('monitoring'), idle('monitoring', 'metrics')], /^refused: .* exists/],
    ['its namespace is in use', [deadApi(), home('monitoring')], /^refused: .* namespace is in use/],
  ])('stays when %s', (_, objects, reason) => expectRefusal(objects, reason).then(() => {}));

  test.each(['/services', '/namespaces'])('stays when %s may not be read', async (denied) => {
    await expectRefusal([deadApi()], /^refused: .* could not be read/, { denied });
  });

  test('stays when its Service is back on the second reading', async () => {
    const cluster = await changingCluster([deadApi()]);
    const report = await fix(cluster, { meanwhile: () => cluster.add(idle('monitoring', 'metrics')) });
    expect([report.status, report.repairs[0].status, cluster.writes]).toEqual([2, 'stopped', []]);
  });

  test('goes with its preconditions in the body, and no option in the query', async () => {
    const cluster = await changingCluster([deadApi(), closing('monitoring')]);
    await fix(cluster);
    const preconditions = { uid: 'APIService-v1beta1.metrics.k8s.io', resourceVersion: '1' };
    expect(cluster.writes).toEqual([
      {
        method: 'DELETE',
        path: '/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io',
        query: {},
        body: { apiVersion: 'v1', kind: 'DeleteOptions', preconditions },
      },
    ]);
  });

  test('leaves the other webhooks of a shared configuration', async () => {
    const other = { ...webhook('other.example.com'), clientConfig: { url: 'https://other.invalid', caBundle: 'Y2E=' } };
    const cluster = await changingCluster([configuration('shared', POLICY.webhooks[0], other)]);
    expect((await fix(cluster)).status).toBe(0);
    expect(cluster.find(POLICY.kind, 'shared').webhooks).toEqual([other]);
  });

  test.each([
    ['was edited', (one) => Object.assign(one.metadata, { labels: { mine: 'yes' } })],
    ['was replaced', (one) => Object.assign(one.metadata, { uid: 'another' })],
  ])('stays when it %s after the plan was shown', async (_, change) => {
    const cluster = await changingCluster([deadApi()]);
    const report = await fix(cluster, { meanwhile: () => change(cluster.find('APIService', deadApi().metadata.name)) });
    expect([report.status, cluster.writes]).toEqual([2, []]);
  });

  test.each([
    ['its status', (one) => Object.assign(one, { status: {} }), ['repaired', 2, false]],
    ['its spec', (one) => Object.assign(one.spec, { versionPriority: 1 }), ['stopped', 1, true]],
  ])('when %s changes in the instant before the write, the server’s conflict decides', async (_, change, expected) => {
    const cluster = await changingCluster([deadApi()]);
    const api = cluster.find('APIService', deadApi().metadata.name);
    cluster.intercept = ({ method }) => {
      if (method !== 'DELETE' || cluster.writes.length > 1) return;
      change(api);
      api.metadata.resourceVersion = '2';
    };
    expect([(await fix(cluster)).repairs[0].status, cluster.writes.length, cluster.objects.includes(api)]).toEqual(
      expected,
    );
  });

  test('comes back when a later step of its repair fails', async () => {
    const cluster = await changingCluster([POLICY, configuration('second', ...POLICY.webhooks)]);
    cluster.intercept = ({ method, path }) =>
      method === 'DELETE' && path.endsWith('/second') ? status(403, 'Forbidden') : undefined;
    const report = await fix(cluster);
    expect([report.status, report.repairs[0].status]).toEqual([2, 'rolled-back']);
    expect(cluster.find(POLICY.kind, 'policy')).toMatchObject({
      metadata: { uid: 'created' },
      webhooks: POLICY.webhooks,
    });
  });

  test('does not come back because a wait runs out', async () => {
    const held = { ...closing('shop'), spec: { finalizers: ['kubernetes'] } };
    const cluster = await changingCluster([deadApi(), held]);
    const report = await fix(cluster, { wait: 1000 });
    expect(report.repairs[0]).toMatchObject({ status: 'unverified', reason: 'Namespace shop is still there.' });
    expect([report.status, cluster.writes.map(({ method }) => method)]).toEqual([1, ['DELETE']]);
  });

  test('is not called repaired when the cluster can no longer be read', async () => {
    const cluster = await changingCluster([deadApi()]);
    cluster.intercept = ({ method }) => (method === 'GET' && cluster.writes.length ? status(500, 'Down') : undefined);
    const report = await fix(cluster);
    expect([report.status, report.repairs[0].status]).toEqual([1, 'unverified']);
  });
});

describe('Rancher’s leftovers', () => {
  const LEFT = [
    closing('cattle-system', [RANCHERS]),
    configuration(
      'rancher.cattle.io',
      webhook('rancher.cattle.io.namespaces', 'cattle-system', 'rancher-webhook', ['namespaces']),
    ),
  ];
  const job = (...conditions) => inNamespace('default', 'Job', 'cattle-cleanup-x7k2p', { status: { conditions } });
  const named = { finalizers: [RANCHERS] };

  test.each([
    ['a management cluster, by its Service', inNamespace('cattle-system', 'Service', 'rancher'), /management cluster/],
    [
      'a management cluster, by its Deployment',
      inNamespace('cattle-system', 'Deployment', 'rancher'),
      /management cluster/,
    ],
    ['a management cluster, by its data', clusterObject('Namespace', 'cattle-global-data'), /management cluster/],
    ['a Docker install, by its node', node('local-node'), /management cluster/],
    ['a management cluster, by its API', deadApi('v1.ext.cattle.io', 'cattle-system'), /management cluster/],
    ['a cluster with a clean-up Job that may not be Rancher’s', job(), /cattle-cleanup-x7k2p, has not ended/],
    [
      'a cluster with an agent',
      inNamespace('cattle-system', 'Deployment', 'cattle-cluster-agent'),
      /agent is still here/,
    ],
    [
      'a cluster with an agent’s pod',
      inNamespace('cattle-system', 'Pod', 'cattle-cluster-agent-1'),
      /agent is still here/,
    ],
  ])('stay on %s, even when named', async (_, sign, reason) => {
    await expectRefusal([...LEFT, sign], reason, named);
  });

  test.each(['/nodes', '/jobs', '/deployments'])('stay when %s may not be read', async (denied) => {
    await expectRefusal(LEFT, /could not be listed/, { denied });
  });

  test('stay while cattle-system is not being deleted', async () => {
    await expectRefusal(
      [clusterObject('Namespace', 'cattle-system'), closing('shop', [RANCHERS])],
      /not being deleted/,
      named,
    );
  });

  test('must be named where there is no cattle-system', async () => {
    await expectRefusal([closing('shop', [RANCHERS])], /cannot tell what/);
  });

  test('stay when the agent is back by the time of the step', async () => {
    const cluster = await changingCluster([closing('cattle-system', [RANCHERS])]);
    const meanwhile = () => cluster.add(inNamespace('cattle-system', 'Deployment', 'cattle-cluster-agent'));
    expect([(await fix(cluster, { meanwhile })).status, cluster.writes]).toEqual([2, []]);
  });

  test('go in order, and only from what is being deleted; K3s’s own finalizers stay', async () => {
    const own = { namespace: 'cattle-system' };
    const cluster = await changingCluster([
      ...LEFT,
      job(condition('Failed', 'True')),
      closing('team', [RANCHERS, 'example.com/other']),
      clusterObject('Namespace', 'shop', { metadata: { finalizers: [RANCHERS] } }),
      object('Secret', 'token', deleted([RANCHERS], own)),
      object('HelmChart', 'traefik', deleted(['wrangler.cattle.io/on-helm-chart-remove'], own)),
    ]);
    await fix(cluster);
    expect(cluster.writes.map(({ method, path }) => `${method} ${path.split('/').slice(-2).join('/')}`)).toEqual([
      'DELETE validatingwebhookconfigurations/rancher.cattle.io',
      'PATCH secrets/token',
      'PATCH namespaces/team',
      'PATCH namespaces/cattle-system',
    ]);
    expect(cluster.find('Namespace', 'team').metadata.finalizers).toEqual(['example.com/other']);
  });
});

describe('a finalizer', () => {
  const DRAIN = 'example.com/drain';
  const held = (finalizer, namespace = 'shop') =>
    object('ConfigMap', `in-${namespace}`, deleted([finalizer], { namespace }));

  test('stays until it is named, and the refusal says how to name it', async () => {
    const { repairs } = await expectRefusal([closing('shop'), held(DRAIN)], /cannot tell what/, {
      finalizers: ['example.com/d'],
    });
    expect(repairs[0].run).toBe(`kubevet fix api/finalizer-stuck:${DRAIN} --remove-finalizer ${DRAIN}`);
  });

  test.each([
    'kubernetes.io/pvc-protection',
    'kubernetes.io/pv-protection',
    'external-provisioner.volume.kubernetes.io/finalizer',
    'external-attacher/driver-example-com',
    'service.kubernetes.io/load-balancer-cleanup',
    'customresourcecleanup.apiextensions.k8s.io',
    'foregroundDeletion',
    'orphan',
  ])('%s stays even when named', async (finalizer) => {
    await expectRefusal([closing('shop'), held(finalizer)], /Kubernetes' own/, { finalizers: [finalizer] });
  });

  test.each(['kubernetes.io/pvc-protection', DRAIN])('%s stays on a claim that a pod uses', async (finalizer) => {
    const user = pod('db', READY, {
      spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    });
    const claim = object('PersistentVolumeClaim', 'data', deleted([finalizer]));
    await expectRefusal([SHOP, node('node-a'), user, claim], /volume that is in use/, { finalizers: [finalizer] });
  });

  test('that takes a deleted server out of etcd stays, named or not, also among Rancher’s leftovers', async () => {
    const finalizer = 'wrangler.cattle.io/managed-etcd-controller';
    const objects = [closing('cattle-system'), clusterObject('Node', 'server-3', deleted([finalizer]))];
    for (const finalizers of [[], [finalizer]]) await expectRefusal(objects, /out of etcd/, { finalizers });
  });

  test('stays on a bound volume', async () => {
    const volume = clusterObject('PersistentVolume', 'disk', { ...deleted([DRAIN]), status: { phase: 'Bound' } });
    await expectRefusal([volume], /volume that is in use/, { finalizers: [DRAIN] });
  });

  test('stays while a webhook that may come back would refuse the change', async () => {
    const guard = configuration('policy', webhook('check.example.com', 'default', 'checker', ['configmaps']));
    await expectRefusal([closing('shop'), held(DRAIN), guard], /would refuse the change/, { finalizers: [DRAIN] });
  });

  test('goes only from the namespace that was asked about', async () => {
    const cluster = await changingCluster([closing('shop'), held(DRAIN), closing('team'), held(DRAIN, 'team')]);
    const report = await fix(cluster, { target: 'api/namespace-terminating:Namespace/shop', finalizers: [DRAIN] });
    expect(stepsOf(report)).toEqual([`Remove the finalizer ${DRAIN} from ConfigMap shop/in-shop`]);
    expect(cluster.writes).toHaveLength(1);
  });

  test('that a cure uncovers is asked about, and stays on a no', async () => {
    const cluster = await changingCluster([POLICY, SHOP]);
    cluster.intercept = ({ method }) => void (method === 'DELETE' && cluster.add(held(DRAIN)));
    const report = await fix(cluster, { finalizers: [DRAIN], meanwhile: (question) => question === 1 });
    expect(report.asked.map(stepsOf)).toEqual([
      ['Delete ValidatingWebhookConfiguration policy'],
      [`Remove the finalizer ${DRAIN} from ConfigMap shop/in-shop`],
    ]);
    expect([report.status, report.repairs.map((one) => one.status), cluster.writes.length]).toEqual([
      1,
      ['repaired', 'planned'],
      1,
    ]);
  });

  test('a namespace that nothing is seen to hold is never forced', async () => {
    await expectRefusal(
      [{ ...closing('shop'), spec: { finalizers: ['kubernetes'] } }],
      /through \/finalize would strand/,
    );
  });
});

describe('a bad rollout', () => {
  test.each([
    ['Helm', { annotations: { 'meta.helm.sh/release-name': 'shop' } }],
    ['Helm', { labels: { 'app.kubernetes.io/managed-by': 'Helm' } }],
    ['Argo CD', { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:shop/web' } }],
    [
      'Argo CD',
      { labels: { 'app.kubernetes.io/managed-by': 'Helm' }, managedFields: [{ manager: 'argocd-controller' }] },
    ],
    ['Flux', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } }],
    ['Rancher', { annotations: { 'objectset.rio.cattle.io/id': 'default-shop' } }],
    ['Database', { ownerReferences: [{ kind: 'Database', name: 'web', controller: true }] }],
  ])('is left to %s', async (owner, metadata) => {
    await expectRefusal(badRollout({ metadata }), new RegExp(`^refused: ${owner} owns Deployment shop/web`));
  });

  test('is left while its controller has yet to act on a change', async () => {
    await expectRefusal(badRollout({ metadata: { generation: 3 } }), /yet to act/);
  });

  test('is left while paused', async () => {
    await expectRefusal(badRollout({ spec: { paused: true } }), /is paused/);
  });

  test('is left when nothing shows that the revision before it ran', async () => {
    await expectRefusal(badRollout({ isOldRunning: false }), /does not confirm/, { target: 'workload/bad-rollout' });
  });

  test('gets the old template whole, with its change cause, and shows no variable’s value', async () => {
    const metadata = { annotations: { 'kubernetes.io/change-cause': 'change 2' } };
    const cluster = await changingCluster(badRollout({ metadata }));
    const report = await fix(cluster);
    const { spec, metadata: after } = cluster.find('Deployment', 'web');
    expect(spec.template).toEqual({
      metadata: { labels: { app: 'web' } },
      spec: cluster.find('ReplicaSet', 'web-1').spec.template.spec,
    });
    expect(after.annotations).toEqual({ 'kubernetes.io/change-cause': 'change 1' });
    expect(report.repairs[0].steps[0].diff).toMatch(/image app:2 → app:1\n.*DSN/);
    expect(JSON.stringify(report)).not.toContain('planted');
  });
});

test('a plan sends nothing but GETs, not even a dry run', async () => {
  const cluster = await changingCluster([POLICY, deadApi(), closing('cattle-system', [RANCHERS]), ...badRollout()]);
  const site = new Site({ kubeconfig: cluster.kubeconfig, node: false, env: {} });
  const { report, status } = await previewFix(site, new History(cluster.state));
  site.disconnect();
  expect([status, report.repairs.map((one) => one.status), cluster.writes]).toEqual([1, Array(4).fill('planned'), []]);
});
