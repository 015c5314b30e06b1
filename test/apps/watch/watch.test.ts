import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { diagnoseCluster } from '../../../src/apps/diagnose/cluster.js';
import { ObjectStore } from '../../../src/apps/watch/object-store.js';
import { PACE } from '../../../src/apps/watch/pace.js';
import { Searches } from '../../../src/apps/watch/searches.js';
import { WatchedCluster } from '../../../src/apps/watch/watched-cluster.js';
import { authority, kubeconfigText, optionsFor, status } from '../../support/api-server.js';
import { folderWith } from '../../support/command.js';
import { CRASHING, node, pod, SHOP } from '../../support/objects.js';
import { watchedServer } from '../../support/watched-server.js';
import { BROKEN, CRASH, eventually, QUICK } from '../../support/watching.js';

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
    const ask = vi.fn(() => []);
    async function* live() {
      yield ask();
    }
    const counts = [];
    const idle = () => {};
    for (const step of [idle, idle, () => searches.noteFindIn('example.com/v1'), idle, () => searches.noteDeletion()]) {
      step();
      for await (const page of searches.pages('queues', 'example.com/v1', live())) expect(page).toEqual([]);
      counts.push(ask.mock.calls.length);
    }
    expect(counts).toEqual([1, 1, 2, 2, 3]);
  });
});
