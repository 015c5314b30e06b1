import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { diagnoseFleet } from '../../src/apps/fleet/diagnose-fleet.js';
import { Seats } from '../../src/apps/fleet/seats.js';
import { renderFleetMarkdown, renderFleetTerminal } from '../../src/report/fleet.js';
import { widthOf } from '../../src/report/wrap.js';
import { apiServer, authority, base64, optionsFor, status } from '../support/api-server.js';
import { issue } from '../support/certificates.js';
import { folderWith } from '../support/command.js';
import { CRASHING, pod, SHOP } from '../support/objects.js';

const TOKEN = 'token-x7k2p:bcdfghjklmnpqrstvwxz24567';
const never = () => new Promise(() => {});
const named = (count) =>
  Array.from({ length: count }, (_, i) => ({ id: `c-${i}`, name: `site-${i}`, state: 'active' }));
const node = (conditions) => ({ kind: 'Node', metadata: { name: 'node-a' }, status: { conditions } });
const DISK_FULL = node([
  { type: 'Ready', status: 'True' },
  { type: 'DiskPressure', status: 'True', reason: 'KubeletHasDiskPressure', message: 'kubelet has disk pressure' },
]);

/** A stand-in for Rancher. `answer` sees each request to a cluster first, as `(id, path)`. */
async function rancher(clusters, { answer = () => undefined, list = () => undefined, objects = [] } = {}) {
  const server = await apiServer({
    objects,
    intercept(request) {
      if (request.headers.authorization !== `Bearer ${TOKEN}`) return status(401, 'Unauthorized');
      const [, id, path] = /^\/k8s\/clusters\/([^/]+)(.*)/.exec(request.path) ?? [];
      if (id) {
        Object.assign(request, { id, path });
        return answer(id, path);
      }
      const from = Number(request.query.marker ?? 0);
      const next =
        from + 2 < clusters.length ? `https://rancher.invalid/v3/clusters?limit=2&marker=${from + 2}` : undefined;
      return list() ?? { body: { data: clusters.slice(from, from + 2), pagination: { next } } };
    },
  });
  return { ...server, options: optionsFor(`${server.url}/k8s/clusters/c-0`, { user: { token: TOKEN } }) };
}

const statuses = ({ fleet }) => Object.fromEntries(fleet.clusters.map((row) => [row.name, row.status]));
const diskFullIn = (ids) => (id, path) =>
  ids.includes(id) && path === '/api/v1/nodes' ? { body: { items: [DISK_FULL] } } : undefined;

describe('through Rancher', () => {
  test('a downloaded kubeconfig is enough, and paging stays on its server', async () => {
    const { options, url, requests } = await rancher(named(5));
    const report = await diagnoseFleet(options);
    expect(report).toMatchObject({ findings: [], skipped: [], fleet: { server: url, complete: true } });
    expect(report.fleet.clusters.map(({ id, status }) => `${id} ${status}`)).toEqual(
      named(5).map(({ id }) => `${id} healthy`),
    );
    expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test('the same cause is one group, and one problem on the screen', async () => {
    const report = await diagnoseFleet((await rancher(named(4), { answer: diskFullIn(['c-1', 'c-3']) })).options);
    expect(report.fleet.groups).toMatchObject([{ clusters: ['site-1', 'site-3'] }]);
    expect(report.findings.map(({ key, subjects }) => [key.split('@')[1], subjects])).toEqual(
      ['site-1', 'site-3'].map((cluster) => [cluster, [{ kind: 'Node', name: 'node-a', cluster }]]),
    );
    const text = renderFleetTerminal(report);
    expect(text).toMatch(/^4 clusters of .*: 2 faulty, 2 healthy\.\n\nCLUSTER +STATUS.*\nsite-1 +faulty/);
    expect(text).toContain('1 problem found');
    expect(text).toContain('Found in site-1, site-3.');
    expect(renderFleetMarkdown(report)).toMatch(/\| site-3 \| faulty \|.*## 1\. .*\(2 clusters\)/s);
  });

  test("each cluster's commands name its context, or a kubeconfig to fill in", async () => {
    const { options } = await rancher(named(2), { objects: [SHOP, pod('web', CRASHING)] });
    expect((await diagnoseFleet(options)).findings.map(({ next }) => next[0].run)).toEqual([
      expect.stringMatching(/^kubectl --kubeconfig \/\S+ --context test /),
      expect.stringMatching(/^kubectl --kubeconfig KUBECONFIG_FILE /),
    ]);
  });

  test('names stay text and stay apart, and the table lines up in Chinese', async () => {
    const clusters = ['生产', '生产', 'a|b\x1b[2J'].map((name, i) => ({ id: `c-${i}`, name }));
    const report = await diagnoseFleet({ ...(await rancher(clusters)).options, lang: 'zh' });
    const rows = renderFleetTerminal(report).split('\n').slice(3, 6);
    expect(rows.slice(0, 2).map((row) => row.split('  ')[0])).toEqual(['生产 (c-0)', '生产 (c-1)']);
    expect(new Set(rows.map(widthOf)).size).toBe(1);
    expect(rows.join()).not.toContain('\x1b');
    expect(renderFleetMarkdown(report)).toContain('a\\|b');
  });

  test("a dead cluster is explained by Rancher's record, and a live one is not blamed for an old one", async () => {
    const conditions = [{ type: 'Ready', status: 'False', message: 'Cluster agent is not connected' }];
    const clusters = named(2).map((one) => ({ ...one, conditions }));
    const answer = (id) => (id === 'c-1' ? { code: 503, body: 'no route' } : undefined);
    const report = await diagnoseFleet((await rancher(clusters, { answer })).options);
    expect(statuses(report)).toEqual({ 'site-0': 'healthy', 'site-1': 'unreachable' });
    expect(report.fleet.groups).toMatchObject([{ id: 'rancher/cluster-agent-disconnected', clusters: ['site-1'] }]);
    expect(report.findings[0].subjects).toEqual([{ kind: 'Cluster', name: 'site-1', cluster: 'site-1' }]);
  });

  test('a token for one cluster checks that one, and says that there may be more', async () => {
    const { options } = await rancher(named(3), { list: () => status(401, 'must authenticate') });
    const report = await diagnoseFleet(options);
    expect(report.fleet).toMatchObject({ clusters: [{ name: 'test', status: 'healthy' }], complete: false });
    expect(renderFleetTerminal(report, { width: 200 })).toContain('only those in the kubeconfig');
  });

  test('a cluster that denies its pods is unchecked, not healthy', async () => {
    const answer = (id, path) => (id === 'c-1' && path.endsWith('/pods') ? status(403, 'Forbidden') : undefined);
    const report = await diagnoseFleet((await rancher(named(2), { answer })).options);
    expect([statuses(report), report.fleet.complete]).toEqual([{ 'site-0': 'healthy', 'site-1': 'unchecked' }, false]);
  });

  test("one cluster's nonsense costs only its own report", async () => {
    const answer = (id, path) => (id === 'c-0' && path === '/api' ? { body: { items: [null] } } : undefined);
    const report = await diagnoseFleet((await rancher(named(2), { answer })).options);
    expect(statuses(report)).toEqual({ 'site-0': expect.stringMatching(/^un/), 'site-1': 'healthy' });
  });

  test('--server takes an address from the browser, a token however it was saved, and a CA', async () => {
    const { url } = await rancher(named(3));
    const folder = folderWith({ token: Buffer.from(`\ufeff${TOKEN}\r\n`, 'utf16le'), ca: authority.cert });
    const options = { server: `${url}/dashboard/home`, caFile: join(folder, 'ca'), env: {} };
    expect((await diagnoseFleet({ ...options, tokenFile: join(folder, 'token') })).fleet.clusters).toHaveLength(3);
    const some = await diagnoseFleet({ ...options, env: { RANCHER_TOKEN: TOKEN }, clusters: ['*-1', 'c-2'] });
    expect(Object.keys(statuses(some))).toEqual(['site-1', 'site-2']);
    for (const [change, message] of [
      [{ env: {} }, 'RANCHER_TOKEN holds no token'],
      [{ env: { RANCHER_TOKEN: 'wrong' } }, 'has expired, or is scoped'],
      [{ caFile: undefined }, '--ca-file'],
      [{ caFile: join(folder, 'token') }, 'no PEM certificate'],
      [{ tokenFile: join(folder, 'gone') }, 'no such file'],
      [{ server: url.replace('https', 'http') }, 'never sent in the clear'],
      [{ allContexts: true }, 'do not go together'],
      [{ clusters: ['site-11'] }, 'Did you mean'],
    ])
      await expect(diagnoseFleet({ ...options, env: { RANCHER_TOKEN: TOKEN }, ...change })).rejects.toThrow(message);
  });

  test.each([
    [{ names: ['other.test'] }, 'a name that its certificate holds'],
    [{ names: ['127.0.0.1'], from: -9, to: -1 }, 'explain tls/certificate-expired'],
  ])('a certificate with %j is not blamed on a private CA', async (traits, wayOut) => {
    const { url } = await apiServer({ tls: await issue('rancher', { by: authority, ...traits }) });
    await expect(diagnoseFleet(optionsFor(`${url}/k8s/clusters/c-0`))).rejects.toThrow(wayOut);
  });

  test('what is not Rancher, or pages for ever, is refused', async () => {
    await expect(diagnoseFleet(optionsFor((await apiServer()).url))).rejects.toThrow('--all-contexts');
    const list = () => ({ body: { data: named(1), pagination: { next: '/v3/clusters?marker=0' } } });
    await expect(diagnoseFleet((await rancher([], { list })).options)).rejects.toThrow('pages repeat');
    await expect(diagnoseFleet((await rancher([])).options)).rejects.toThrow('no cluster to check');
  });
});

test('--all-contexts goes on past a broken context and a rejected one', async () => {
  const { url } = await rancher([]);
  const cluster = { server: `${url}/k8s/clusters/c-0`, 'certificate-authority-data': base64(authority.cert) };
  const config = stringify({
    clusters: [{ name: 'one', cluster }],
    users: [{ name: 'me', user: { token: TOKEN } }],
    contexts: Object.entries({
      broken: { cluster: 'gone' },
      rejected: { cluster: 'one' },
      good: { cluster: 'one', user: 'me' },
    }).map(([name, context]) => ({ name, context })),
  });
  const report = await diagnoseFleet({
    kubeconfig: join(folderWith({ config }), 'config'),
    allContexts: true,
    env: {},
  });
  expect(statuses(report)).toEqual({ rejected: 'unreachable', broken: 'unchecked', good: 'healthy' });
  expect(report.findings.map(({ key }) => key)).toEqual(['api/unauthorized@rejected']);
  expect(report.skipped).toMatchObject([{ source: 'broken', reason: expect.stringContaining('no valid server') }]);
});

describe('silence', () => {
  test.each([
    ['at once', () => true],
    ['half-way', (path) => path === '/api/v1/nodes'],
  ])('clusters that hang %s, ahead of all others, delay none', async (_, hangsAt) => {
    // They answer only when every other cluster is done: if they kept their seats, nothing would ever finish.
    let release = () => {};
    const released = new Promise((done) => {
      release = done;
    });
    const answer = (id, path) => (Number(id.slice(2)) < 3 && hangsAt(path) ? released : undefined);
    const { options } = await rancher(named(6), { answer });
    const order = [];
    const onProgress = (done, _all, name) => {
      order.push(name);
      if (done === 3) release();
    };
    const report = await diagnoseFleet({ ...options, concurrency: 2, timeout: 600_000, onProgress });
    expect(order.slice(0, 3).sort()).toEqual(['site-3', 'site-4', 'site-5']);
    expect(report.fleet.complete).toBe(true);
  });

  test('a hanging cluster is a finding, and is given up on once and not for each request', async () => {
    const hangs = { 'c-0': () => true, 'c-1': (path) => /^\/apis?\/./.test(path) && !/namespaces|pods/.test(path) };
    const { options, requests } = await rancher(named(3), {
      answer: (id, path) => (hangs[id]?.(path) ? never() : undefined),
    });
    const report = await diagnoseFleet({ ...options, timeout: 1500 });
    expect(statuses(report)).toEqual({ 'site-0': 'unreachable', 'site-1': 'unreachable', 'site-2': 'healthy' });
    expect(report.fleet.groups).toMatchObject([{ id: 'api/server-unreachable', clusters: ['site-0', 'site-1'] }]);
    expect(report.findings[0].explanation).toContain('Rancher itself answers');
    expect(requests.filter(({ id, path }) => hangs[id]?.(path)).length).toBeLessThanOrEqual(7);
  });

  test("a kubelet's silence is not its cluster's", async () => {
    const pod = {
      kind: 'Pod',
      metadata: { name: 'web', namespace: 'shop' },
      spec: { nodeName: 'node-a', containers: [{ name: 'web' }] },
      status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    };
    const objects = [node([{ type: 'Ready', status: 'True' }]), pod];
    const { options } = await rancher(named(1), {
      objects,
      answer: (_, path) => (path.endsWith('/log') ? never() : undefined),
    });
    const report = await diagnoseFleet({ ...options, timeout: 1500 });
    expect(report.fleet.complete).toBe(true);
    expect(report.skipped).toMatchObject([{ source: 'site-0: pods/log (node-a)' }]);
  });
});

test('seats bound the clusters at work, and what those that stand aside may hold', async () => {
  const seats = new Seats(1);
  const [first, second, third] = [seats.reserve(), seats.reserve(), seats.reserve()];
  const seated = [];
  const take = (seat, name) => void seat.take().then(() => seated.push(name));
  const settled = () => new Promise(setImmediate).then(() => seated.join());
  for (const [name, seat] of Object.entries({ first, second, third })) take(seat, name);
  first.lend(50_000);
  expect(await settled()).toBe('first');
  first.lend(10);
  take(first, 'first');
  expect(await settled()).toBe('first,second');
  second.leave();
  expect(await settled()).toBe('first,second,first');
  // One that leaves while it waits to return takes no seat with it.
  first.lend(10);
  take(first, 'gone');
  take(seats.reserve(), 'fourth');
  first.leave();
  third.leave();
  expect(await settled()).toMatch(/fourth$/);
});
