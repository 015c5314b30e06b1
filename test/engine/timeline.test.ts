// What is current and what is past, in every zone and in either order of lines.
import { describe, expect, test } from 'vitest';
import { diagnose } from '../../src/index.js';
import { offsetsNamedIn } from '../../src/sources/collectors/zone-names.js';
import { folderWith } from '../support/command.js';

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const END = Date.UTC(2025, 5, 20, 9) / 1000;
const FULL = 'etcdserver: mvcc: database space exceeded';
const ZONES = [-10, -8, -3.5, 0, 1, 5.5, 5.75, 8, 13];

const iso = (seconds, zone = 0) => new Date((seconds + zone * HOUR) * 1000).toISOString().slice(0, 19);
const suffix = (zone) => `${zone < 0 ? '-' : '+'}${iso(Math.abs(zone) * HOUR).slice(11, 16)}`;
const logrus = (seconds, zone, text) => `time="${iso(seconds, zone)}${suffix(zone)}" level=error msg="${text}"`;
const zap = (seconds, text) => `{"level":"warn","ts":"${iso(seconds)}.000Z","msg":"${text}"}`;
const klog = (seconds, zone, text, level = 'I', pid = 7) =>
  `${level}${iso(seconds, zone).slice(5, 10).replace('-', '')} ${iso(seconds, zone).slice(11)}.000001 ${pid} a.go:1] ${text}`;
const syslog = (seconds, zone, text, writer = 'edge-1 k3s[7]') =>
  `${new Date((seconds + zone * HOUR) * 1000).toUTCString().replace(/^.{5}(\d\d) (\w+) \d+ (\S+).*/, '$2 $1 $3')} ${writer}: ${text}`;
/** `count` lines, a second apart, of which the last is at `end`. */
const until = (end, count, line) => Array.from({ length: count }, (_, i) => line(end - count + 1 + i));

async function reportOf(files, options) {
  const texts = Object.entries(files).map(([name, lines]) => [name, `${[lines].flat().join('\n')}\n`]);
  return diagnose([folderWith(Object.fromEntries(texts))], options);
}
const statusIn = async (files, options) => (await reportOf(files, options)).findings.map(({ status }) => status).join();

describe.each(ZONES)('at %s hours from UTC', (zone) => {
  const calm = (end, count = 30) => until(end, count, (at) => klog(at, zone, 'synced'));

  test.each(['oldest', 'newest'])('a live fault beside local times is current, %s first', async (order) => {
    const lines = [...until(END - 30, 40, (at) => logrus(at, zone, FULL)), ...calm(END)];
    expect(await statusIn({ log: order === 'newest' ? lines.reverse() : lines })).toBe('current');
  });

  test.each(['oldest', 'newest'])('a neighbour gives the zone, so two calm hours end it, %s first', async (order) => {
    const start = END - 2 * HOUR;
    const lines = [...until(start, 40, (at) => logrus(at, zone, FULL)), ...calm(start + 30), ...calm(END)];
    expect(await statusIn({ log: order === 'newest' ? lines.reverse() : lines })).toBe('past');
  });

  test('--since drops neither of two logs whose zones cannot be told', async () => {
    const [local, utc] = [(text) => (at) => syslog(at, zone, text), (text) => (at) => zap(at, text)];
    for (const [faulty, other] of [
      [local, utc],
      [utc, local],
    ])
      expect(await statusIn({ a: until(END, 30, faulty(FULL)), b: until(END, 30, other('ok')) }, { since: '2h' })).toBe(
        'current',
      );
  });

  test('--since with a zone keeps what a local time may show to be later', async () => {
    const log = until(END, 30, (at) => klog(at, zone, FULL));
    expect(await statusIn({ log }, { since: `${iso(END - MINUTE)}Z` })).toBe('current');
    expect(await statusIn({ log }, { since: iso(END + MINUTE, zone) })).toBe('');
  });

  test('the time within a journal line gives its zone', async () => {
    const journal = (end) => until(end, 30, (at) => syslog(at, zone, logrus(at, zone, FULL)));
    const etcd = until(END, 30, (at) => zap(at, 'ok'));
    expect(await statusIn({ journal: journal(END), etcd }, { since: '1h' })).toBe('current');
    expect(await statusIn({ journal: journal(END - 2 * HOUR), etcd }, { since: '1h' })).toBe('');
  });

  describe("in Rancher's bundle, whose folder is named in local time,", () => {
    const root = `edge-1-${iso(END, zone).replace(/[T:]/g, '_')}`;
    const date = `Fri Jun 20 ${iso(END, zone).slice(11)} ${suffix(zone).replace(':', '')} 2025`;
    const deleted = (age) =>
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: {
          name: 'a',
          namespace: 'shop',
          deletionTimestamp: `${iso(END - age)}Z`,
          finalizers: ['a.example/b'],
        },
      });

    test('a deletion is stuck only once it is surely old', async () => {
      const [object, clock] = [`${root}/k3s/kubectl/held.json`, `${root}/systeminfo/date`];
      expect(await statusIn({ [object]: deleted(20) })).toBe('');
      expect(await statusIn({ [object]: deleted(20), [clock]: date })).toBe('');
      expect(await statusIn({ [object]: deleted(HOUR), [clock]: date })).toBe('current');
    });

    test('a quiet log is judged against the collection', async () => {
      const journal = (end) => ({ [`${root}/journald/k3s`]: until(end, 5, (at) => syslog(at, zone, FULL)) });
      expect(await statusIn(journal(END - MINUTE))).toBe('current');
      expect(await statusIn(journal(END - 3 * HOUR))).toBe('past');
    });
  });
});

describe('a fault from weeks ago is past', () => {
  const fault = until(END - 20 * DAY, 10, (at) => syslog(at, 0, FULL));
  const calm = (count) => until(END, count, (at) => syslog(at, 0, 'synced'));

  test('in a log that is newest first', async () => {
    expect(await statusIn({ log: [...fault, ...calm(50)].reverse() })).toBe('past');
  });
  test('before only a few lines', async () => expect(await statusIn({ log: [...fault, ...calm(2)] })).toBe('past'));
  test('in a rotated file', async () =>
    expect(await statusIn({ 'k3s.log.1': fault, 'k3s.log': calm(2) })).toBe('past'));
  test('in a file of its own', async () => expect(await statusIn({ old: fault, new: calm(2) })).toBe('past'));

  test("in a large log of errors, where today's then leads", async () => {
    const today = until(END, 40_000, (at) => syslog(at, 0, 'write /var/lib/kubelet/x: no space left on device'));
    for (const log of [[...fault, ...today], [...fault, ...today].reverse()]) {
      const { findings } = await reportOf({ log }, { fullBytes: 0, blockBytes: 200_000 });
      expect(findings.map(({ id, status }) => `${id} ${status}`)).toEqual([
        'node/disk-full current',
        'etcd/quota-exceeded past',
      ]);
      expect(findings[0]).toMatchObject({ lastSeen: '--06-20T09:00:00' });
    }
  });
});

describe('a fault stays current', () => {
  const SWAP = '"command failed" err="failed to run Kubelet: running with swap on is not supported"';

  test('beside a file that was saved some hours later', async () => {
    expect(await statusIn({ a: zap(END - 5 * HOUR, FULL), b: zap(END, 'ok') })).toBe('current');
  });
  test('if its program ended with it, however long ago', async () => {
    expect(await statusIn({ 'kubelet.log': klog(END - 9 * DAY, 0, SWAP, 'E'), b: zap(END, 'ok') })).toBe('current');
  });
  test('beside a time without a year, which may be of last year', async () => {
    expect(await statusIn({ a: zap(END, FULL), b: klog(END + 150 * DAY, 0, 'synced') })).toBe('current');
  });

  describe('until a later run gets further:', () => {
    const run = (pid, end, lines) => until(end, lines, () => klog(end, 0, 'starting', 'I', pid));
    const failed = (pid, end) => [...run(pid, end, 15), klog(end, 0, SWAP, 'E', pid)];
    const loop = [...failed(1, END - 20), ...failed(2, END - 10)];

    test.each([
      [14, 'current'],
      [90, 'past'],
    ])('one of %d lines', async (lines, status) => {
      expect(await statusIn({ 'kubelet.log': [...loop, ...run(3, END, lines)] })).toBe(status);
    });
    test("not another program's, in a paste", async () => {
      expect(await statusIn({ paste: [...loop, ...run(3, END, 90)] })).toBe('current');
    });
    test.each([
      [3, 'current'],
      [90, 'past'],
    ])("a container's next log, of %d lines", async (lines, status) => {
      const folder = 'var/log/pods/kube-system_etcd-a_0123456789abcdef0123456789abcdef/etcd';
      const files = { [`${folder}/9.log`]: klog(END - 9, 0, FULL, 'F'), [`${folder}/10.log`]: run(1, END, lines) };
      expect(await statusIn(files)).toBe(status);
    });
  });
});

describe('in a dump', () => {
  const pod = (name) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'kube-system', creationTimestamp: `${iso(END - 30 * DAY)}Z` },
    status: {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: `${iso(END - 30 * DAY)}Z` }],
    },
  });
  const logOf = (name, lines) => [
    `==== START logs for container c of pod kube-system/${name} ====`,
    ...lines,
    `==== END logs for container c of pod kube-system/${name} ====`,
  ];
  const dump = (name, line) => ({
    dump: [
      JSON.stringify({ kind: 'PodList', apiVersion: 'v1', items: [pod(name), pod('busy')] }, null, 2),
      ...logOf(name, [line]),
      ...logOf('busy', [zap(END, 'ok')]),
    ],
  });

  test.each([
    [MINUTE, 'current'],
    [14 * HOUR, 'past'],
  ])('a last line of %d s ago is %s', async (age, status) => {
    expect(await statusIn(dump('etcd-a', zap(END - age, FULL)))).toBe(status);
  });

  test('the scheduler is not the subject of what it says about a claim', async () => {
    const line = klog(END, 0, '"Error scheduling" err="pod has unbound immediate PersistentVolumeClaims"', 'E');
    const { findings } = await reportOf(dump('kube-scheduler-a', line));
    expect(findings).toMatchObject([{ id: 'storage/claim-unbound', subjects: [] }]);
  });
});

test('an event begins at its first time', async () => {
  const event = {
    ...{ apiVersion: 'v1', kind: 'Event', metadata: { name: 'a', namespace: 'shop' }, type: 'Warning', message: FULL },
    ...{ involvedObject: { kind: 'Pod', name: 'web', namespace: 'shop' }, reason: 'Failed', count: 90 },
    ...{ firstTimestamp: `${iso(END - 3 * HOUR)}Z`, lastTimestamp: `${iso(END)}Z` },
  };
  const { findings } = await reportOf({ 'events.json': JSON.stringify(event) });
  expect(findings).toMatchObject([{ firstSeen: '2025-06-20T06:00:00Z', lastSeen: '2025-06-20T09:00:00Z' }]);
});

test.each([
  ['Fri Jun 20 09:00:00 UTC 2025', [0]],
  ['Fri Jun 20 05:00:00 PM CST 2025', [-6, -5, 8]],
  ['2025年 06月 20日 星期五 17:00:00 CST', [8]],
  ['Fri Jun 20 06:00:00 -03 2025', [-3]],
  ['Fri Jun 20 14:45:00 +0545 2025', [5.75]],
  ['Fri Jun 20 09:00:00 XYZ 2025', undefined],
])('the zone of %s', (date, hours) => {
  expect(offsetsNamedIn(date)?.map((offset) => offset / 3_600_000)).toEqual(hours);
});
