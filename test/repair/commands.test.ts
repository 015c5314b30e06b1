// fix and undo as they are typed. The API server is a stand-in.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { status } from '../support/api-server.js';
import { changingCluster } from '../support/changing-cluster.js';
import { KUBEVET } from '../support/command.js';
import { CRASHING, node, object, pod, SHOP } from '../support/objects.js';
import { configuration, deadApi, deleted, webhook } from '../support/stuck.js';

const API = deadApi().metadata.name;
const APPLY = ['fix', '--all', '--apply', '--yes'];
const POLICY = configuration('policy', webhook('check.example.com', 'policy', 'checker'));

test('plan, apply, list and undo', async () => {
  const cluster = await changingCluster([deadApi()]);
  const { kubevet } = cluster;
  const plan = await kubevet('fix');
  expect([plan.status, cluster.writes, existsSync(cluster.state)]).toEqual([1, [], false]);
  expect(plan.stdout).toMatch(
    /^On cluster test \(https:.*PLAN.*1\. Delete APIService v1beta1.*Interrupts: .*Add --apply/s,
  );
  expect((await kubevet('fix', '--lang', 'zh')).stdout).toMatch(/1\. 删除 APIService.*未做任何更改/s);

  const fixed = await kubevet(...APPLY);
  expect([fixed.status, fixed.stdout]).toEqual([0, expect.stringMatching(/PLAN.*REPAIRED.*kubevet undo 1\n/s)]);
  expect(await kubevet(...APPLY)).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing to repair.') });
  expect(JSON.parse((await kubevet('undo', '--list', '-o', 'json')).stdout)).toMatchObject([
    { run: '1', status: 'ended', cluster: { context: 'test' }, repairs: [{ status: 'repaired' }] },
  ]);

  const undone = await kubevet('undo', '--yes');
  expect([undone.status, undone.stdout]).toEqual([
    0,
    expect.stringMatching(/fault that was repaired will return.*UNDONE/s),
  ]);
  expect(cluster.find('APIService', API).spec).toEqual(deadApi().spec);
  expect((await kubevet('undo', '--list')).stdout).toMatch(/^Run 1 .* undone\n/);
});

test('a finding that is named is the only one repaired, and undo never goes further back by itself', async () => {
  const cluster = await changingCluster([deadApi(), POLICY]);
  const present = () => [cluster.find('APIService', API), cluster.find(POLICY.kind, 'policy')].map(Boolean);
  await cluster.kubevet('fix', 'api/aggregated-api-unavailable', '--apply', '--yes');
  expect(present()).toEqual([false, true]);
  await cluster.kubevet('fix', 'api/webhook-unavailable:check.example.com', '--apply', '--yes');
  await cluster.kubevet('undo', '--yes');
  expect(await cluster.kubevet('undo', '--yes')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Nothing to undo.'),
  });
  expect(present()).toEqual([false, true]);
  await cluster.kubevet('undo', '1', '--yes');
  expect(present()).toEqual([true, true]);
});

test.each([
  [['fix', '--apply', '--yes'], '--yes needs a finding or --all'],
  [['fix', '--all', '--apply'], 'There is no terminal to ask on, so nothing was changed. Add --yes'],
  [['fix', '--apply'], 'Add --all --yes'],
  [['fix', 'api/aggregated-api-unavailable', '--all'], 'not both'],
  [['fix', 'api/agregated-api-unavailable'], 'Did you mean'],
  [['fix', '--wait', 'soon'], '--wait cannot be'],
  [['fix', '-o', 'markdown'], 'Choose text or json'],
  [['undo', '../7', '--yes'], 'There is no run "../7"'],
])('%j is refused', async (args, message) => {
  const cluster = await changingCluster([deadApi()]);
  const { status, stderr } = await cluster.kubevet(...args);
  expect([status, stderr, cluster.writes]).toEqual([2, expect.stringContaining(message), []]);
});

const hasScript = spawnSync('script', ['--version']).status === 0;

test.runIf(hasScript).each([
  ['yes', 0, 1],
  ['', 1, 0],
])('on a terminal it asks, naming the cluster; the answer is %j', async (answer, exitStatus, writes) => {
  const cluster = await changingCluster([deadApi()]);
  const command = `'${process.execPath}' '${KUBEVET}' fix --apply --no-node`;
  const child = spawn('script', ['-qec', command, '/dev/null'], { env: cluster.env });
  let screen = '';
  child.stdout.on('data', (text) => {
    screen += text;
    if (/on cluster test \(https:\S+\)\? .*: $/.test(screen)) child.stdin.write(`${answer}\n`);
  });
  expect([(await once(child, 'close'))[0], cluster.writes.length], screen).toEqual([exitStatus, writes]);
});

test('a fault that has no repair is named, and is nothing to do unless it was asked for', async () => {
  const { kubevet } = await changingCluster([SHOP, node('node-a'), pod('web', CRASHING)]);
  expect(await kubevet(...APPLY)).toMatchObject({ status: 0, stdout: expect.stringContaining('workload/crash-loop') });
  expect((await kubevet('fix', 'workload/crash-loop', '--apply', '--yes')).status).toBe(1);
  expect((await kubevet('fix')).status).toBe(1);
});

test('a cluster that cannot be read is not one with nothing to repair', async () => {
  const cluster = await changingCluster([deadApi()]);
  cluster.intercept = () => status(403, 'Forbidden');
  const { status: exitStatus, stdout } = await cluster.kubevet(...APPLY);
  expect([exitStatus, stdout.includes('Nothing to repair')]).toEqual([2, false]);
});

test.each([
  [
    'on another cluster',
    (cluster) => Object.assign(cluster.find('Namespace', 'kube-system').metadata, { uid: 'new' }),
    'is another',
  ],
  [
    'over a new object of that name',
    (cluster) => (cluster.add(deadApi(API, 'elsewhere')).metadata.uid = 'new'),
    'has been changed since',
  ],
])('undo refuses %s', async (_, change, message) => {
  const cluster = await changingCluster([deadApi()]);
  await cluster.kubevet(...APPLY);
  change(cluster);
  const { status, stdout, stderr } = await cluster.kubevet('undo', '--yes');
  expect([status, stdout + stderr, cluster.writes.length]).toEqual([2, expect.stringContaining(message), 1]);
});

test('undo reverts the repairs that it can, names the other, and takes that one up later', async () => {
  const cluster = await changingCluster([deadApi(), POLICY]);
  await cluster.kubevet(...APPLY);
  cluster.add(deadApi(API, 'elsewhere')).metadata.uid = 'new';
  const undo = async () => {
    const { status, stdout } = await cluster.kubevet('undo', '--yes', '-o', 'json');
    return [status, ...JSON.parse(stdout).repairs.map((one) => one.status)];
  };
  expect(await undo()).toEqual([2, 'refused', 'undone']);
  expect(cluster.find(POLICY.kind, 'policy').webhooks).toEqual(POLICY.webhooks);
  cluster.remove('APIService', API);
  expect(await undo()).toEqual([0, 'undone']);
  expect(cluster.find('APIService', API).spec).toEqual(deadApi().spec);
});

test('a run that cannot be reverted whole does not promise that', async () => {
  const cluster = await changingCluster([SHOP, object('ConfigMap', 'a', deleted(['example.com/drain']))]);
  const { stdout } = await cluster.kubevet(...APPLY, '--remove-finalizer', 'example.com/drain');
  expect(stdout).toContain('To revert what can be reverted: kubevet undo 1');
});

test('a rollback says what it could not take back', async () => {
  const held = ['a', 'b'].map((name) => object('ConfigMap', name, deleted(['example.com/drain'])));
  const cluster = await changingCluster([SHOP, ...held]);
  cluster.intercept = ({ method, path }) =>
    method === 'PATCH' && path.endsWith('/b') ? status(403, 'Forbidden') : undefined;
  const { status: exitStatus, stdout } = await cluster.kubevet(...APPLY, '--remove-finalizer', 'example.com/drain');
  expect([exitStatus, stdout]).toEqual([
    2,
    expect.stringMatching(/ROLLED BACK.*1\. \[done\].*shop\/a.*Cannot be undone/s),
  ]);
});

// Frozen: journals in this form are on users' disks. Add a sample for a new version, and never change this one.
test('a journal of version 1 is listed and undone', async () => {
  const sample = 'test/fixtures/formats/journal-v1.jsonl';
  const other = { ...webhook('other.example.com'), clientConfig: { url: 'https://other.invalid' } };
  const cluster = await changingCluster([configuration('shared', other)]);
  mkdirSync(join(cluster.state, 'runs/1'), { recursive: true, mode: 0o700 });
  cpSync(sample, join(cluster.state, 'runs/1/journal.jsonl'));
  expect(readFileSync(sample, 'utf8')).toMatch(/^\{"type":"run","version":1,/);
  expect((await cluster.kubevet('undo', '--list')).stdout).toMatch(/REPAIRED {2}api\/webhook-unavailable:check/);
  const { status, stdout } = await cluster.kubevet('undo', '--yes', '-o', 'json');
  expect([status, JSON.parse(stdout).repairs.map((one) => one.status)]).toEqual([0, ['kept', 'undone', 'undone']]);
  expect(cluster.find('APIService', API).spec).toEqual(deadApi().spec);
  expect(cluster.find(POLICY.kind, 'shared').webhooks).toEqual([POLICY.webhooks[0], other]);
});
