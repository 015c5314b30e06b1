import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { CHECKED_KINDS } from '../src/sources/cluster/checked-kinds.js';
import { diagnoseCluster } from '../src/sources/cluster/diagnose-cluster.js';
import { nameOf } from '../src/sources/cluster/resources.js';
import { Ledger } from '../src/watch/ledger.js';
import { listRequestOf } from '../src/watch/list-request.js';
import { Metrics } from '../src/watch/metrics.js';
import { Monitor } from '../src/watch/monitor.js';
import { ObjectStore } from '../src/watch/object-store.js';
import { PACE } from '../src/watch/pace.js';
import { Searches } from '../src/watch/searches.js';
import { WatchedCluster } from '../src/watch/watched-cluster.js';
import { authority, kubeconfigText, listening, optionsFor, status } from './support/api-server.js';
import { folderWith, KUBEVET, kubevet } from './support/command.js';
import { CRASHING, node, pod, SHOP } from './support/objects.js';
import { watchedServer } from './support/watched-server.js';

const CRASH = 'workload/crash-loop:Pod/shop/web';
const QUICK = { ...PACE, leastGap: 0, debounce: 0, endsAfter: 0, firstRetry: 0, catchUp: 20 };
const BROKEN = [SHOP, node('node-a'), pod('web', CRASHING)];
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });
const keysOf = (findings) => findings.map(({ key }) => key);

/** One check at a time, so that a test decides what happens between them. */
async function watching(objects, { pace, options = (url) => optionsFor(url) } = {}) {
  const server = await watchedServer(objects);
  const heard = { changes: 0, interruptions: [] };
  const given = options(server.url, server.port);
  const watched = new WatchedCluster(
    given,
    { ...QUICK, ...pace },
    { onChange: () => heard.changes++, onList() {}, onInterruption: (why) => heard.interruptions.push(why) },
  );
  onTestFinished(() => watched.close());
  const ofPods = () => server.requests.filter(({ path }) => path === '/api/v1/pods').map(({ query }) => query);
  return {
    server,
    heard,
    given,
    watched,
    found: async () => keysOf((await watched.check()).report.findings),
    lists: () => ofPods().filter(({ limit, continue: token }) => limit > 1 && !token).length,
    versions: () => ofPods().flatMap(({ resourceVersion }) => resourceVersion ?? []),
  };
}

describe('list and watch', { timeout: 30_000 }, () => {
  test('give the findings of kubevet cluster, and a check without a change asks only whether the server answers', async () => {
    const many = Array.from({ length: 600 }, (_, i) => pod(`well-${i}`));
    const { server, heard, given, watched, found, lists } = await watching([SHOP, node('node-a'), ...many]);
    expect(await found()).toEqual([]);
    server.put(pod('web', CRASHING));
    server.put(pod('cart', CRASHING));
    server.remove(many[0]);
    await eventually(() => expect(heard.changes).toBe(3));
    const { report } = await watched.check();
    const asked = server.requests.length;
    await watched.check();
    expect([lists(), server.requests.slice(asked).map(({ path }) => path)]).toEqual([1, ['/api']]);
    const once = await diagnoseCluster(given);
    expect(keysOf(report.findings)).toContain(CRASH);
    expect([report.findings, report.cluster.objects]).toEqual([once.findings, once.cluster.objects]);
    const [secrets] = server.watchesOf('secrets');
    expect(secrets.headers.accept).toContain('as=PartialObjectMetadata;');
  });

  test('go on from a bookmark, and catch up after a break without a new list', async () => {
    const { server, heard, found, lists, versions } = await watching(BROKEN);
    await found();
    server.version = 150;
    const [first] = server.watchesOf('pods');
    server.bookmark(first);
    first.socket.end();
    await eventually(() => expect(versions()).toEqual(['100', '150']));
    expect(heard).toEqual({ changes: 0, interruptions: [] });

    server.intercept = ({ query }) => (query.watch ? status(503, 'ServiceUnavailable') : undefined);
    server.watchesOf('pods').at(-1).socket.destroy();
    await eventually(() => expect(heard.interruptions).toEqual(['failed']));
    server.intercept = () => undefined;
    server.put(pod('web'));
    expect([await found(), lists()]).toEqual([[], 1]);
  });

  test.each([
    ['has expired', { version: 900, oldest: 800 }],
    ['is from the future of a restored etcd', { version: 50 }],
  ])('list anew when a watch %s', async (_, state) => {
    const { server, heard, found, lists } = await watching(BROKEN);
    expect(await found()).toEqual([CRASH]);
    Object.assign(server, state, { objects: [SHOP, node('node-a')] });
    server.watchesOf('pods')[0].socket.write('{"type":"MODI');
    server.watchesOf('pods')[0].socket.end();
    await eventually(() => expect(heard.interruptions).toEqual(['failed']));
    expect([await found(), lists()]).toEqual([[], 2]);
    expect(heard.interruptions.includes('expired')).toBe('oldest' in state);
  });

  test('notice a connection that has fallen silent', async () => {
    const { server, heard, found } = await watching(BROKEN, { pace: { watchFor: 1, overdue: -700 } });
    await found();
    server.fallSilent();
    server.remove(BROKEN[2]);
    await eventually(() => expect(new Set(heard.interruptions)).toEqual(new Set(['silent'])));
    await eventually(async () => expect(await found()).toEqual([]));
  });

  test('fall back on lists where watching is denied, and back off where listing is', async () => {
    const { server, watched, found } = await watching(BROKEN, { pace: { firstRetry: 60_000 } });
    server.intercept = ({ path, query }) =>
      query.watch || /secrets/.test(path) ? status(403, 'Forbidden') : undefined;
    expect(await found()).toEqual([CRASH]);
    server.put(pod('web'));
    expect([await found(), await found()]).toEqual([[], []]);
    const { kinds } = await watched.check();
    expect([kinds.get('pods'), kinds.get('secrets')]).toEqual([true, false]);
    const count = (wanted) => server.requests.filter(wanted).length;
    expect(count(({ path }) => /secrets/.test(path))).toBe(2);
    expect(count(({ path, query }) => query.watch && /pods$/.test(path))).toBe(2);
  });

  test("use a pod's ServiceAccount, and its new token once the old one is refused", async () => {
    const folder = 'var/run/secrets/kubernetes.io/serviceaccount';
    const root = folderWith({ [`${folder}/token`]: 'first', [`${folder}/ca.crt`]: authority.cert });
    const options = (_, port) => ({
      root,
      env: { HOME: root, KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(port) },
    });
    const { server, heard, found } = await watching(BROKEN, { options });
    expect(await found()).toEqual([CRASH]);
    writeFileSync(join(root, folder, 'token'), 'second');
    server.intercept = ({ headers }) => (headers.authorization === 'Bearer first' ? status(401, 'No') : undefined);
    server.watchesOf('pods')[0].socket.end();
    await eventually(() => expect(heard.interruptions).toEqual(['failed']));
    expect(await found()).toEqual([CRASH]);
    expect(server.watchesOf('pods').map(({ headers }) => headers.authorization)).toEqual(['Bearer second']);
  });

  test('read a renewed kubeconfig, unless it names another server', async () => {
    const { server, given, found } = await watching(BROKEN);
    const other = await watchedServer([]);
    server.intercept = ({ headers }) => (headers.authorization === 'Bearer new' ? undefined : status(401, 'No'));
    expect(await found()).toEqual(['api/unauthorized']);
    writeFileSync(given.kubeconfig, kubeconfigText(other.url));
    expect([await found(), other.requests]).toEqual([['api/unauthorized'], []]);
    writeFileSync(given.kubeconfig, kubeconfigText(server.url, { user: { token: 'new' } }));
    expect(await found()).toEqual([CRASH]);
  });

  test('hold no more objects than there is room for, and none of what the checks do not read', () => {
    const store = new ObjectStore({ kind: 'Secret', apiVersion: 'v1' }, { objects: 0, most: 2 });
    const secret = (name, resourceVersion = '1') => ({ metadata: { name, resourceVersion }, data: { a: 'planted' } });
    expect([secret('b'), secret('a'), secret('a', '2')].map((one) => store.put(one))).toEqual([true, true, false]);
    expect(() => store.put(secret('c'))).toThrow('too many objects');
    expect([store.remove(secret('b')), store.put(secret('c'))]).toEqual([true, true]);
    expect(JSON.stringify(store.all())).not.toContain('planted');
  });

  test('search other kinds again only after a find or the deletion of a namespace', async () => {
    const searches = new Searches({ ...PACE, interval: 0 });
    const call = { path: '/apis/example.com/v1/queues', query: { limit: 500 } };
    const ask = vi.fn(async () => ({ items: [] }));
    const counts = [];
    const idle = () => {};
    for (const step of [idle, idle, () => searches.noteFindIn('example.com/v1'), idle, () => searches.noteDeletion()]) {
      step();
      await searches.page(call, listRequestOf(call), ask);
      counts.push(ask.mock.calls.length);
    }
    expect(counts).toEqual([1, 1, 2, 2, 3]);
  });
});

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

describe('the command', { timeout: 30_000 }, () => {
  function start(args) {
    const child = spawn(process.execPath, [KUBEVET, 'watch', ...args], { env: {} });
    onTestFinished(() => child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    const stop = () => child.kill('SIGTERM') && once(child, 'close');
    return { output, stop };
  }

  test('prints JSON lines, serves metrics and health, and exits with 0 on SIGTERM', async () => {
    const server = await watchedServer(BROKEN);
    const door = new EventTarget();
    const gate = once(door, 'open').then(() => undefined);
    server.intercept = ({ path }) => (path === '/api' ? gate : undefined);
    const flags = ['--kubeconfig', optionsFor(server.url).kubeconfig, '-o', 'json', '--listen', '127.0.0.1:0'];
    const { output, stop } = start(flags);
    const base = await eventually(() => /http:\S+(?=\/metrics)/.exec(output.stderr)[0]);
    const statuses = () =>
      Promise.all(['/livez', '/readyz', '/else'].map(async (path) => (await fetch(base + path)).status));
    expect(await statuses()).toEqual([200, 503, 404]);
    door.dispatchEvent(new Event('open'));
    await eventually(async () => expect(await statuses()).toEqual([200, 200, 404]));
    expect(await (await fetch(`${base}/metrics`)).text()).toMatch(
      /^kubevet_findings{id="workload\/crash-loop",kind="\w+",confidence="confirmed",explained="false",subject_namespace="shop"} 1$/m,
    );
    expect(await stop()).toEqual([0, null]);
    expect(output.stdout.trimEnd().split('\n').map(JSON.parse)).toMatchObject([
      { schemaVersion: 1, event: 'watching', context: 'test', findings: 1, skipped: [] },
      { schemaVersion: 1, event: 'started', since: expect.any(String), finding: { key: CRASH } },
    ]);
  });

  test('prints Chinese', async () => {
    const { url } = await watchedServer(BROKEN);
    const { output } = start(['--kubeconfig', optionsFor(url).kubeconfig, '--lang', 'zh']);
    await eventually(() => expect(output.stdout).toMatch(/Z 出现 workload\/crash-loop.*\n +涉及: Pod shop\/web\n/));
  });

  test.each([
    [['--listen', '9797'], /Give HOST:PORT/],
    [['--interval', '0'], /--interval cannot be "0"/],
    [['--node', '-n', 'shop'], /--namespace does not go with it/],
    [['--node', '--root', 'examples'], /no kubelet/],
  ])('refuses %j', (args, message) => {
    expect(kubevet(['watch', ...args])).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('refuses a port that is in use', async () => {
    const address = `127.0.0.1:${await listening(createServer())}`;
    expect(kubevet(['watch', '--node', '--listen', address])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/port is in use/),
    });
  });
});

describe('the chart', () => {
  const read = (name) => parse(readFileSync(`deploy/chart/${name}`, 'utf8'));

  test('grants the kinds that are read, but for Secrets', () => {
    const granted = Object.entries(read('kinds.yaml')).flatMap(([group, resources]) =>
      resources.map((one) => (group ? `${one}.${group}` : one)),
    );
    expect([...granted, 'secrets'].sort()).toEqual(CHECKED_KINDS.map(nameOf).sort());
  });

  test("has the package's version", () => {
    expect(read('Chart.yaml').appVersion).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  });

  test('alerts on metrics that exist, all of which the manual describes', () => {
    const served = new Metrics('cluster').registry.getMetricsAsArray().map(({ name }) => name);
    const named = (file) => [...new Set(readFileSync(file, 'utf8').match(/kubevet_\w+/g))];
    expect(served).toEqual(expect.arrayContaining(named('deploy/chart/alerts.yaml')));
    expect(named('docs/monitoring.md').sort()).toEqual(served.filter((name) => name.startsWith('kubevet')).sort());
  });
});
