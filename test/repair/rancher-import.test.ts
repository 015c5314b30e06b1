// What an earlier Rancher left, against a stand-in API server. e2e/rancher.test.ts plays it through on a real one.
import { describe, expect, test } from 'vitest';
import { diagnoseText } from '../../src/apps/diagnose/text.js';
import { changingCluster } from '../support/changing-cluster.js';
import { ago, CRASHING, clusterObject, condition, node, ownedBy, pod, READY } from '../support/objects.js';
import { agentDeployment, cleanupJob } from '../support/rancher-import.js';
import { closing, inNamespace, RANCHERS } from '../support/stuck.js';

const JOB = 'cattle-cleanup-x7k2p';
const job = (age) => ({ ...cleanupJob({ uid: 'job', creationTimestamp: ago(age) }), status: {} });
const podOf = (container, status) =>
  pod(`${JOB}-a`, container, {
    metadata: { namespace: 'default', labels: { 'job-name': JOB }, ownerReferences: ownedBy(job(0)) },
    status,
  });
const running = (age) => podOf(READY, { conditions: [condition('Ready', 'True', { lastTransitionTime: ago(age) })] });
const home = (age) => clusterObject('Namespace', 'cattle-system', { metadata: { creationTimestamp: ago(age) } });
const LEFT = closing('cattle-system', [RANCHERS]);

async function run(cluster, ...args) {
  const { status, stdout } = await cluster.kubevet(...args, '-o', 'json');
  return { status, ...JSON.parse(stdout) };
}
const written = ({ writes }) => writes.map(({ method, path }) => `${method} ${path.split('/').at(-1)}`);

describe('a clean-up Job', () => {
  const token = inNamespace('cattle-system', 'Secret', 'cattle-credentials-1');
  token.metadata.creationTimestamp = ago(5);
  const unpulled = { ready: false, restartCount: 0, state: { waiting: { reason: 'ImagePullBackOff' } } };

  test.each([
    ['that sleeps', /^Let/, () => [job(40), running(30), home(9000)]],
    ['that has no pod yet', /^Let/, () => [job(1)]],
    ['that gets no pod', /has not ended\.$/, () => [job(40)]],
    ['whose pod gets no node', /has not ended\.$/, () => [job(40), { ...podOf(READY, { conditions: [] }), spec: {} }]],
    ['that cannot pull', /is stuck/, () => [job(40), podOf(unpulled)]],
    ['that crashes', /is stuck/, () => [job(100), podOf(CRASHING)]],
    ['that runs on and on', /has not ended\.$/, () => [job(200), running(190)]],
    ['older than cattle-system', /new agent\.$/, () => [job(40), running(30), home(10)]],
    ['older than the agent’s token', /imported again/, () => [job(60), running(30), home(9000), token]],
    ['on a management cluster', /management cluster/, () => [job(900), node('local-node')]],
  ])('%s gets the right offer', async (_, offer, objects) => {
    const { repairs } = await run(await changingCluster([node('node-a'), ...objects()]), 'fix');
    expect(repairs.map(({ summary, reason }) => summary ?? reason)).toEqual([expect.stringMatching(offer)]);
  });

  test('that is stuck goes first, with its pods, also when only the namespace was named; undo keeps it away', async () => {
    const cluster = await changingCluster([{ ...job(900), spec: { ...job(900).spec, suspend: true } }, LEFT]);
    expect((await run(cluster, 'fix', 'api/namespace-terminating', '--apply', '--yes')).status).toBe(0);
    expect(written(cluster)).toEqual([`DELETE ${JOB}`, 'PATCH cattle-system']);
    expect(cluster.writes[0].body.propagationPolicy).toBe('Background');
    const { repairs } = await run(cluster, 'undo', '--yes');
    expect(repairs.at(-1)).toMatchObject({
      status: 'kept',
      irreversible: [expect.stringContaining('not created again')],
    });
    expect(cluster.writes).toHaveLength(2);
  });

  test('that is only overdue is not deleted, and holds back the rest', async () => {
    const cluster = await changingCluster([node('node-a'), job(900), running(800), LEFT]);
    const { status, repairs } = await run(cluster, 'fix', '--all', '--apply', '--yes');
    expect([status, repairs[0].wayOut, cluster.writes]).toEqual([
      1,
      expect.stringContaining('may still be at work'),
      [],
    ]);
  });

  test('that is at work is waited for, and only then is anything changed', async () => {
    const cluster = await changingCluster([node('node-a'), job(40), running(30), LEFT]);
    let readings = 0;
    cluster.intercept = ({ path, method }) => {
      if (method !== 'GET' && cluster.find('Job', JOB)) cluster.writes.push({ method: 'EARLY', path });
      if (path.endsWith('/default/jobs') && ++readings === 3) cluster.remove('Job', JOB);
    };
    const { status, repairs } = await run(cluster, 'fix', '--all', '--apply', '--yes');
    expect([status, written(cluster)]).toEqual([0, ['PATCH cattle-system']]);
    expect(repairs[0]).toMatchObject({ id: 'rancher/cleanup-running', status: 'repaired', steps: [{ kind: 'wait' }] });
  });

  test('that gets stuck during the wait is deleted in the same run', async () => {
    const cluster = await changingCluster([node('node-a'), job(40), running(30)]);
    cluster.intercept = ({ path, method }) => {
      if (method === 'DELETE') cluster.remove('Pod', `${JOB}-a`);
      else if (path.endsWith('/default/jobs') && cluster.find('Pod', `${JOB}-a`))
        cluster.find('Pod', `${JOB}-a`).status = podOf(CRASHING).status;
    };
    expect((await run(cluster, 'fix', '--all', '--apply', '--yes')).status).toBe(0);
    expect(written(cluster)).toEqual([`DELETE ${JOB}`]);
  });
});

describe('a terminating cattle-impersonation-system', () => {
  const accounts = closing('cattle-impersonation-system', [RANCHERS]);

  test.each([
    ['after cattle-system was forced away', [], 1],
    ['after a new import', [home(60), agentDeployment()], 1],
    ['under the agent that it belongs to', [home(9000), agentDeployment()], 0],
    ['on a management cluster', [home(60), node('local-node')], 0],
  ])('%s is freed only if it is an earlier Rancher’s', async (_, objects, writes) => {
    const cluster = await changingCluster([accounts, ...objects]);
    await run(cluster, 'fix', 'api/namespace-terminating', '--apply', '--yes');
    expect(written(cluster)).toEqual(Array(writes).fill('PATCH cattle-impersonation-system'));
  });
});

const LEAD =
  'unable to create impersonator account: error setting up impersonation for user u-k4m2q: impersonation: error ensuring secret for service account cattle-impersonation-u-k4m2q';

test.each([
  [
    'api/namespace-terminating',
    'secrets "t-" is forbidden: unable to create new content in namespace cattle-impersonation-system because it is being terminated',
  ],
  [
    'api/quota-exceeded',
    'secrets "t-" is forbidden: exceeded quota: few, requested: secrets=1, used: secrets=2, limited: secrets=2',
  ],
  [
    'api/rbac-forbidden',
    'secrets is forbidden: User "system:serviceaccount:cattle-system:cattle" cannot create resource "secrets" in API group "" in the namespace "cattle-impersonation-system"',
  ],
  ['rancher/impersonation-failed', ''],
])('failed impersonation in a text gives %s', (id, cause) => {
  expect(diagnoseText(cause ? `${LEAD}: ${cause}` : LEAD).findings.map((one) => one.id)).toEqual([id]);
});
