import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { diagnoseEntries } from '../../src/apps/diagnose/cluster.js';
import { diagnose } from '../../src/apps/diagnose/files.js';
import { renderMarkdown, renderTerminal } from '../../src/index.js';
import { admitItem } from '../../src/sources/cluster/reader.js';
import { folderWith } from '../support/command.js';
import { ago } from '../support/objects.js';
import { CHECK_IN, checksumOf, customCluster, PLAN, STALLS } from '../support/rancher-provisioning.js';

const FAILED = STALLS['provisioning/plan-failed'];
const dumped = (items, options) =>
  diagnose(
    [{ name: 'dump.yaml', bytes: Buffer.from(stringify({ kind: 'List', items }, { aliasDuplicateObjects: false })) }],
    options,
  );
const idsOf = ({ findings }) => findings.map(({ id }) => id);
const without = (kind, items) => items.filter((one) => one.kind !== kind);
const named = (items, kind) => items.find((one) => one.kind === kind && one.metadata.name.startsWith('custom-edge1'));

describe.each(['v1beta1', 'v1beta2'])('with machines of %s', (version) => {
  test.each(Object.entries(STALLS))('a dump gives %s alone', async (id, stall) => {
    const report = await dumped(customCluster({ ...stall, version }));
    const isRole = id === 'provisioning/roles-missing';
    expect([idsOf(report), report.unexplained]).toEqual([[id], []]);
    expect(report.machines).toHaveLength(4);
    expect(report.machines.filter(({ awaited }) => awaited)).toMatchObject(
      isRole ? [] : [{ host: 'rack-1', address: '192.0.2.1', stage: stall.stage }],
    );
    expect(report.findings[0].facts).toMatchObject(isRole ? { roles: 'worker' } : { machine: 'rack-1' });
    expect(JSON.stringify(report)).not.toContain(btoa(PLAN));
  });

  test.each(Object.entries(STALLS))(
    'without Secrets, conditions go as far as they can towards %s',
    async (id, stall) => {
      const { findings, machines } = await dumped(without('Secret', customCluster({ ...stall, version })));
      const isAmbiguous = stall.message === CHECK_IN;
      expect(findings).toMatchObject([
        isAmbiguous
          ? { id: 'provisioning/agent-not-checked-in', confidence: 'likely' }
          : { id, confidence: 'confirmed' },
      ]);
      expect(machines.every(({ address, planRead }) => address && !planRead)).toBe(true);
    },
  );

  test.each(Object.entries(STALLS))('a wait of two minutes is no %s, unless a plan has failed', async (id, stall) => {
    const report = await dumped(customCluster({ ...stall, version, age: 120 }));
    expect([idsOf(report), report.machines.length]).toEqual([stall === FAILED ? [id] : [], 4]);
  });

  test('a healthy cluster raises nothing, and hides nothing of another', async () => {
    const healthy = customCluster({ version, name: 'core' });
    expect(await dumped(healthy)).toEqual(expect.not.objectContaining({ machines: expect.anything() }));
    expect(idsOf(await dumped(healthy))).toEqual([]);
    const both = await dumped([...healthy, ...customCluster({ ...FAILED, version })]);
    expect([idsOf(both), both.machines.length]).toEqual([['provisioning/plan-failed'], 4]);
  });
});

test.each([
  ['an earlier plan failed', { 'failed-checksum': checksumOf('{}'), 'failure-count': '3' }, { silence: 'earlier' }],
  ['an earlier plan was applied', { appliedPlan: '{}' }, { silence: 'earlier' }],
  ['the plan is under way', { 'plan-state': 'in-progress' }, { silence: 'running' }],
  ['nothing came back', { 'plan-state': 'pending' }, { silence: 'never' }],
  ['the agent says that it failed', { 'plan-state': 'failed' }, undefined],
  ['an update failed', { appliedPlan: '{}', 'failed-checksum': checksumOf(PLAN) }, undefined],
])('the Secret shows that %s', async (_, data, facts) => {
  const { findings } = await dumped(customCluster({ message: CHECK_IN, data: { plan: PLAN, ...data } }));
  expect(findings).toMatchObject([
    facts ? { id: 'provisioning/agent-not-checked-in', facts } : { id: 'provisioning/plan-failed' },
  ]);
});

test('conditions that a crashing component keeps fresh do not make an old cluster young', async () => {
  const items = without('Secret', customCluster(STALLS['provisioning/probes-pending']));
  named(items, 'Machine').status.conditions.at(-1).lastTransitionTime = ago(5);
  expect(idsOf(await dumped(items))).toEqual(['provisioning/probes-pending']);
});

test('a Secret whose name was cut short, and conditions that v1beta2 calls deprecated, are found', async () => {
  const items = customCluster(FAILED);
  named(items, 'Secret').metadata.name = 'custom-edge-4be1c';
  expect(idsOf(await dumped(items))).toEqual(['provisioning/plan-failed']);
  const machine = named(customCluster({ ...STALLS['provisioning/probes-pending'], version: 'v1beta2' }), 'Machine');
  machine.status = { deprecated: { v1beta1: machine.status } };
  expect((await dumped([machine])).findings).toMatchObject([{ facts: { probes: 'etcd, kube-apiserver' } }]);
});

test('the report names the awaited machine and its own logs, in both languages', async () => {
  const items = customCluster(FAILED);
  const text = renderTerminal(await dumped(items));
  expect(text).toMatch(/edge waits for rack-1.*\n +journalctl -u rancher-system-agent\n +journalctl -u rke2-server\n/);
  expect(text).not.toContain('k3s');
  items[1].spec.kubernetesVersion = 'v1.30.4+k3s1';
  const chinese = renderMarkdown(await dumped(items, { lang: 'zh' }));
  expect(chinese).toContain('| etcd,control-plane | 计划已下发 |');
  expect(chinese).toMatch(/在等待 rack-1[^`]*```sh\n.*\njournalctl -u k3s\n/);
  expect(renderMarkdown(await dumped(without('Secret', items)))).toContain('from conditions alone');
});

test.each([true, false])('a journal beside the objects puts the cause first; Secrets read: %s', async (isRead) => {
  const folder = folderWith({
    log: 'level=error msg="error while staging: not found: failed to get image rancher/system-agent-installer-rke2:v1.30.4-rke2r1"\n',
  });
  const read = async (sink) => {
    for (const object of without(isRead || 'Secret', customCluster(FAILED))) await sink.add({ type: 'object', object });
  };
  const [cause, ...rest] = (await diagnoseEntries(read, { logs: [join(folder, 'log')] })).findings;
  expect(cause.id).toBe('provisioning/installer-image-unavailable');
  expect(rest).toMatchObject([{ facts: { machine: 'rack-1' }, causedBy: [cause.key] }]);
});

test('what is read live holds no plan', () => {
  const secret = admitItem(named(customCluster(FAILED), 'Secret'), { apiVersion: 'v1', kind: 'Secret' });
  expect(Object.keys(secret)).toEqual(['apiVersion', 'kind', 'metadata', 'progress']);
  expect(secret.progress.hasFailed).toBe(true);
});
