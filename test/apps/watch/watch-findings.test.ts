import { describe, expect, test } from 'vitest';
import { Ledger } from '../../../src/apps/watch/ledger.js';
import { Metrics } from '../../../src/apps/watch/metrics.js';
import { Monitor } from '../../../src/apps/watch/monitor.js';
import { QUICK } from '../../support/watching.js';

const finding = (key, more = {}) => ({
  id: key,
  key,
  kind: 'cause',
  status: 'current',
  confidence: 'confirmed',
  causedBy: [],
  subjects: [],
  subjectCount: 1,
  ...more,
});

const view = (findings, { unread = [], gaps = [], blindness, isComplete = !blindness } = {}) => ({
  report: { findings, skipped: [], cluster: { context: 'test', server: 'test' } },
  blindness,
  isComplete,
  kinds: new Map(blindness ? [] : ['pods', 'secrets'].map((name) => [name, !unread.includes(name)])),
  gaps: new Set(gaps),
});

describe('a finding', () => {
  const [a, b] = [finding('a'), finding('b')];
  const [none, blind] = [view([]), { blindness: 'refused' }];
  const [noSecrets, noLogs] = [{ unread: ['secrets'] }, { gaps: ['pods/log'] }];
  const noPods = { unread: ['pods'], isComplete: false };
  const twice = (one) => [one, one];

  test.each([
    ['starts at once in the first check, and later in its second', [view([a]), ...twice(view([a, b]))], '+a,,+b'],
    ['that one check saw never starts', [none, view([a]), none, view([a])], ',,,'],
    ['that one check missed does not end', [view([a]), none, view([a]), none, none], '+a,,,,-a'],
    ['that is past has ended', [view([a]), ...twice(view([{ ...a, status: 'past' }]))], '+a,,-a'],
    ['outlasts an outage', [view([a]), ...twice(view([b], blind)), none, none], '+a,,+b,,-a -b'],
    ['of an outage gives way to the next', [view([a], blind), ...twice(view([b], blind))], '+a,,-a +b'],
    [
      'outlasts a denied kind',
      [view([a]), view([a], noSecrets), ...twice(view([], noSecrets)), none, none],
      '+a,,,,,-a',
    ],
    ['ends though a kind was always denied', [view([a], noSecrets), ...twice(view([], noSecrets))], '+a,,-a'],
    ['outlasts logs that went when it did', [view([a]), ...twice(view([], noLogs)), none, none], '+a,,,,-a'],
    ['ends though logs are gone, if it was seen without', [view([a], noLogs), ...twice(view([], noLogs))], '+a,,-a'],
    [
      'must be confirmed to start once pods are out of sight',
      [none, ...twice(view([a, { ...b, confidence: 'likely' }], noPods))],
      ',,+a',
    ],
  ])('%s', (_, views, expected) => {
    const ledger = new Ledger(5);
    const turnovers = views.map((one, i) => ledger.update(one, i * 5));
    const marked = (mark, list) => list.map((one) => mark + one.finding.key);
    const told = turnovers.map(({ started, ended }) => [...marked('-', ended), ...marked('+', started)].join(' '));
    expect(told.join()).toBe(expected);
  });

  test('is held, and the view called stale, while a kind is denied or a check fails', async () => {
    const script = [view([a]), view([], noSecrets), new Error('broken'), none, none];
    const [stopping, notices, stale, metrics] = [new AbortController(), [], [], new Metrics('cluster')];
    expect(await metrics.registry.metrics()).not.toMatch(/^kubevet_faults/m);
    const monitor = new Monitor({
      pace: { ...QUICK, interval: 1, endsAfter: 0.001 },
      language: 'en',
      onNotice: ({ event, reason }) => notices.push(reason ?? event),
      onCheck: (seconds) => metrics.noteCheck(monitor, seconds),
    });
    async function check() {
      stale.push(/^kubevet_view_stale (.)/m.exec(await metrics.registry.metrics())[1]);
      const next = script.shift() ?? stopping.abort();
      if (next instanceof Error) throw next;
      return next;
    }
    await monitor.run({ check, close() {} }, stopping.signal);
    expect(notices.join('|')).toMatch(
      /^watching\|started\|Can no longer be read: secrets.\|.*\(broken\).*\|fresh\|ended$/,
    );
    expect(stale.join('')).toBe('101100');
  });

  test('never makes the metrics grow without bound, and is always counted', async () => {
    const metrics = new Metrics('cluster');
    const everSeen = new Set();
    for (let round = 0; round < 3; round++) {
      const open = Array.from({ length: 2000 }, (_, i) => ({
        finding: finding(`a/${i % 21}`, {
          subjects: [{ kind: 'Pod', namespace: `team-${round}-${i % 400}`, name: `planted-${i}` }],
        }),
      }));
      metrics.noteCheck({ ledger: { open }, view: none }, 0);
      const { values } = await metrics.registry.getSingleMetric('kubevet_findings').get();
      for (const { labels } of values) everSeen.add(labels.subject_namespace);
      expect(values.reduce((sum, { value }) => sum + value, 0)).toBe(2000);
      expect(values.length).toBeLessThanOrEqual(500 + 21);
    }
    expect(everSeen.size).toBe(101);
    expect(await metrics.registry.metrics()).not.toContain('planted');
  });
});
