// Repairs whose fault has ended, or never was one. The API server is a stand-in; e2e/repair-needless.test.ts has a real one.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyFix } from '../../src/repair/run/fix.js';
import { History } from '../../src/repair/run/journal.js';
import { Site } from '../../src/repair/site.js';
import { changingCluster } from '../support/changing-cluster.js';
import { ago, CRASHING, pod, READY } from '../support/objects.js';
import { badRollout, deadApi } from '../support/stuck.js';

const ROLLOUT = 'workload/bad-rollout';
const ENDED = expect.stringMatching(/^stopped: A fresh diagnosis no longer confirms/);

async function fix(cluster, { meanwhile = () => {}, ...options } = {}) {
  const site = new Site({ kubeconfig: cluster.kubeconfig, node: false, env: {} });
  const approve = async () => (await meanwhile()) !== false;
  const { report } = await applyFix(site, new History(cluster.state), { approve }, { wait: 0, ...options });
  site.disconnect();
  return report.repairs.map(({ status, reason }) => (reason ? `${status}: ${reason}` : status));
}

const setNewPod = (cluster, container, more = {}) =>
  Object.assign(cluster.find('Pod', 'web-2-a'), { status: pod('', container, more).status });
const runningFor = (seconds) => ({ ready: false, restartCount: 0, state: { running: { startedAt: ago(seconds) } } });

describe('while the question waits', () => {
  test('a rollout recovers, and is left alone', async () => {
    const cluster = await changingCluster(badRollout());
    expect([await fix(cluster, { meanwhile: () => setNewPod(cluster, READY) }), cluster.writes]).toEqual([[ENDED], []]);
  });

  test('two faults end, and both repairs are shown as stopped', async () => {
    const cluster = await changingCluster([deadApi(), ...badRollout()]);
    const meanwhile = () => [cluster.remove('APIService', deadApi().metadata.name), setNewPod(cluster, READY)];
    expect([await fix(cluster, { meanwhile }), cluster.writes]).toEqual([[ENDED, ENDED], []]);
  });

  test('one fault ends, and the other is still repaired', async () => {
    const cluster = await changingCluster([deadApi(), ...badRollout()]);
    const [outcome] = await fix(cluster, { meanwhile: () => cluster.remove('APIService', deadApi().metadata.name) });
    expect([outcome, cluster.writes.map(({ method }) => method)]).toEqual([ENDED, ['PATCH']]);
  });
});

test('a run that was killed before its write does not go on once the fault has ended', async () => {
  const cluster = await changingCluster(badRollout());
  const before = structuredClone(cluster.find('Deployment', 'web'));
  await fix(cluster);
  const journal = join(cluster.state, 'runs/1/journal.jsonl');
  writeFileSync(journal, /^.*?"type":"begun"[^\n]*\n/s.exec(readFileSync(journal, 'utf8'))[0]);
  Object.assign(cluster.find('Deployment', 'web'), before);
  setNewPod(cluster, READY);
  expect([await fix(cluster), cluster.writes.length]).toEqual([[ENDED], 1]);
});

test.each([
  ['the pods still have the bad template', /another template/, () => {}],
  ['the template was written over', /written over/, (deployment, bad) => Object.assign(deployment, { spec: bad })],
])('a rollback is not called repaired while %s', async (_, reason, change) => {
  const cluster = await changingCluster(badRollout());
  const deployment = cluster.find('Deployment', 'web');
  const bad = structuredClone(deployment.spec);
  cluster.intercept = ({ method }) => {
    if (method !== 'GET' || !cluster.writes.length) return;
    setNewPod(cluster, READY);
    Object.assign(deployment.status, { replicas: 1, updatedReplicas: 0 });
    change(deployment, bad);
  };
  expect(await fix(cluster)).toEqual([expect.stringMatching(`^unverified: .*${reason.source}`)]);
});

describe('a new pod that only takes long', () => {
  const PENDING = { ready: false, restartCount: 0, state: { waiting: { reason: 'PodInitializing' } } };
  const migrating = (age) => [
    PENDING,
    { status: { phase: 'Pending', initContainerStatuses: [{ name: 'migrate', ...runningFor(age) }] } },
  ];
  const unready = (age) => [runningFor(age)];
  const restarted = (age) => [{ ...runningFor(age), restartCount: 1, lastState: CRASHING.lastState }];

  test.each([
    ['migrates, within its deadline', 300, 3600, migrating, []],
    ['migrates, within the usual deadline', 300, undefined, migrating, []],
    ['is not ready, within its deadline', 900, 3600, unready, []],
    ['migrates past its deadline', 900, 600, migrating, ['likely']],
    ['is not ready past its deadline', 900, 600, unready, ['likely']],
    ['runs again after one failure', 20, 600, restarted, ['likely']],
  ])('and %s is not rolled back', async (_, age, progressDeadlineSeconds, statusAt, confidences) => {
    const cluster = await changingCluster(badRollout({ spec: { progressDeadlineSeconds } }));
    setNewPod(cluster, ...statusAt(age)).metadata.creationTimestamp = ago(age);
    const { findings } = JSON.parse((await cluster.kubevet('cluster', '-o', 'json')).stdout);
    expect(findings.flatMap(({ id, confidence }) => (id === ROLLOUT ? confidence : []))).toEqual(confidences);
    const refusals = confidences.map(() => expect.stringMatching(/^refused: .*may only be slow/));
    expect([await fix(cluster), cluster.writes]).toEqual([refusals, []]);
  });
});
