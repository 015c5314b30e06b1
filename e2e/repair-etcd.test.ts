// The repair of a full etcd, on real members that are really full.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { finish, fixOnFullDisk, SWEEP, succeeds } from './interrupting.js';
import { startLab, until } from './lab.js';
import { expectStopped, outcomeOf, repairer } from './repairing.js';

const ID = 'etcd/quota-exceeded';
const QUOTA = '--quota-backend-bytes 8388608';

let lab;
beforeAll(async () => {
  lab = await startLab({ node: false, env: { LAB_ETCD_FLAGS: QUOTA } });
});
afterAll(() => lab?.stop());

/** Runs `script` in the lab, where `etcd(path, body)` calls a member's JSON gateway. */
async function inEtcd(script, port = 2379) {
  const etcd = `(path, body = {}) => fetch('http://127.0.0.1:${port}/v3/' + path, { method: 'POST', body: JSON.stringify(body) }).then((answer) => answer.json())`;
  const input = `const etcd = ${etcd}; console.log(JSON.stringify(await (async () => { ${script} })()))`;
  return JSON.parse(await lab.sh(`${process.execPath} --input-type module`, { input }));
}

/** Writes until the alarm is on: to one key, which leaves history, or to many. */
const fill = (key = "'history'", port = 2379) =>
  inEtcd(
    `for (let i = 0; !(await etcd('maintenance/alarm')).alarms; i++) await etcd('kv/put', { key: btoa(${key}), value: btoa('x'.repeat(500000)) });
    return Number((await etcd('maintenance/status')).dbSize)`,
    port,
  );
const alarms = (port) => inEtcd(`return (await etcd('maintenance/alarm')).alarms?.length ?? 0`, port);

const expectWholeSnapshot = ({ folder }) =>
  lab.sh(`cd ${folder}/runs/*/backups; grep -q planted-value etcd-*.db; [ $(stat -c %a etcd-*.db) = 600 ]
    [ $(head -c -32 etcd-*.db | sha256sum | cut -c-64) = $(tail -c 32 etcd-*.db | od -An -v -tx1 | tr -d ' \\n') ]`);

test('a full etcd is planned for, cured and writable again, and its snapshot is whole', async () => {
  const kubevet = repairer(lab, 'full');
  await lab.sh('kubectl create configmap kept --from-literal key=planted-value');
  await fill();
  const plan = await kubevet.plan();
  expect([outcomeOf(plan), plan.repairs[0].irreversible.length, await alarms()]).toEqual([[1, `${ID} planned`], 1, 1]);
  expect(outcomeOf(await kubevet.fix('--all'))).toEqual([0, `${ID} repaired`]);
  expect(await lab.sh('kubectl create configmap new; kubectl get configmap kept -o yaml')).toContain('planted-value');
  expect(outcomeOf(await kubevet.fix('--all'))).toEqual([0]);
  await expectWholeSnapshot(kubevet);
  expect(outcomeOf(await kubevet.undo())).toEqual([0, `${ID} kept`]);
});

test('it stops when room is made by hand while the question waits', async () => {
  await fill();
  const byHand = () =>
    inEtcd(`await etcd('kv/compaction', { revision: (await etcd('maintenance/status')).header.revision, physical: true });
      await etcd('maintenance/defragment');
      for (const alarm of (await etcd('maintenance/alarm')).alarms) await etcd('maintenance/alarm', { ...alarm, action: 'DEACTIVATE' });
      return 0`);
  await expectStopped(lab, await repairer(lab, 'by-hand').answeredAfter(byHand, ID), ID);
});

test('interrupted at any moment, it can be finished, with one whole snapshot', SWEEP, () =>
  finish(lab, 'etcd', {
    words: [ID],
    // In the middle of the snapshot, and before the defragmentation.
    sample: { killed: [5, 12], full: [5] },
    makeFault: () => fill(),
    async expectCured(kubevet, label) {
      succeeds(await kubevet.fix(ID), label);
      expect(await alarms(), label).toBe(0);
      expect(await lab.sh(`ls ${kubevet.folder}/runs/*/backups`), label).toMatch(/^etcd-\w+\.db\n$/);
      await expectWholeSnapshot(kubevet);
    },
  }),
);

test('without room for the snapshot, nothing is compacted', async () => {
  await fill();
  const kubevet = await fixOnFullDisk(lab, 'etcd', 8, /Make room for the snapshot/, ID);
  expect(await alarms()).toBe(1);
  expect(outcomeOf(await kubevet.fix(ID))).toEqual([0, `${ID} repaired`]);
});

test('when current data fills it, the alarm stays on and the way out is given', async () => {
  await fill("'current' + i");
  // The file grows ahead of the data, so the alarm alone does not put the data over the quota.
  await lab.sh('kill -KILL $(cat /run/units/{kube-apiserver,kube-controller-manager}.pid | xargs)');
  await lab.sh('sed -i s/8388608/1048576/ /run/units/etcd; systemctl restart etcd');
  await until(alarms);
  const outcome = outcomeOf(await repairer(lab, 'current').fix(ID));
  expect([outcome, await alarms()]).toEqual([[2, expect.stringMatching(/stopped: .*--quota-backend-bytes/)], 1]);
});

test('of three members, each run defragments its own, and names those that are left', async () => {
  const ports = { a: 2379, b: 2479, c: 2579 };
  const url = (port) => `http://127.0.0.1:${port}`;
  const cluster = Object.entries(ports).map(([name, port]) => `${name}=${url(port + 1)}`);
  await lab.sh('systemctl stop etcd');
  for (const [name, port] of Object.entries(ports)) {
    const command = `etcd --name ${name} --data-dir /var/lib/etcd/${name} ${QUOTA} --initial-cluster ${cluster}
      --listen-client-urls ${url(port)} --advertise-client-urls ${url(port)} --election-timeout 3000
      --listen-peer-urls ${url(port + 1)} --initial-advertise-peer-urls ${url(port + 1)}`;
    await lab.sh(`echo ${command.replace(/\s+/g, ' ')} >/run/units/${name}; systemctl start ${name}`);
  }
  await until(() => fill());
  // Which members raise the alarm first is a race, so the others join them.
  await inEtcd(`for (const { ID } of (await etcd('cluster/member/list')).members)
    await etcd('maintenance/alarm', { action: 'ACTIVATE', memberID: ID, alarm: 'NOSPACE' }); return 0`);
  const defragmented = () => lab.sh('cd /var/log; grep -il defragment {a,b,c}.log | xargs');
  const done = [];
  // kubevet takes the oldest etcd process for the node's own, so a restart passes that role on.
  for (const [name, port] of Object.entries(ports)) {
    const report = await repairer(lab, `member-${name}`).fix(ID);
    expect(report.repairs[0], report.stdout).toMatchObject({ status: 'repaired' });
    const others = Object.keys(ports).filter((one) => one !== name);
    expect(report.repairs[0].notes.join()).toContain(`one at a time: ${others.join(', ')}.`);
    done.push(`${name}.log`);
    expect((await defragmented()).trim()).toBe(done.join(' '));
    const left = Object.keys(ports).slice(done.length);
    expect([await alarms(port), report.status]).toEqual([left.length, left.length ? 1 : 0]);
    if (left.length) expect(report.repairs[1].reason).toContain(`defragmented too: ${left.join(', ')}.`);
    await lab.sh(`systemctl restart ${name}`);
    await until(async () => (await inEtcd(`return (await etcd('maintenance/status')).leader ?? ''`, port)) !== '');
  }
  await until(() => inEtcd(`return !(await etcd('kv/put', { key: btoa('after') })).error`), { seconds: 30 });
});
