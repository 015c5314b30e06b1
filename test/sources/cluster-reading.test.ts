import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { diagnoseEntries } from '../../src/apps/diagnose/cluster.js';
import { diagnoseCluster, renderMarkdown, renderTerminal } from '../../src/index.js';
import { CHECKED_KINDS } from '../../src/sources/cluster/checked-kinds.js';
import { clusterOf } from '../../src/sources/cluster/cluster.js';
import { readCluster } from '../../src/sources/cluster/read-cluster.js';
import { nameOf } from '../../src/sources/cluster/resources.js';
import { connect } from '../../src/transport/kubernetes/connect.js';
import { apiServer, authority, base64, listening, optionsFor, status } from '../support/api-server.js';
import { issue } from '../support/certificates.js';
import { KUBEVET } from '../support/command.js';
import { CRASHING, node, object, pod, SHOP } from '../support/objects.js';
import { idsOf } from '../support/reports.js';

const never = () => new Promise(() => {});
const isPodList = ({ path, query }) => path.endsWith('/pods') && query.limit !== '1';
const skippedIn = ({ skipped }) => skipped.map(({ source, reason }) => `${source}: ${reason}`);

async function diagnoseServing(content, options = {}, config = {}) {
  const server = await apiServer(content);
  return { ...(await diagnoseCluster({ ...optionsFor(server.url, config), ...options })), server };
}

describe('a server that cannot be read is the diagnosis', () => {
  const first = async (url, config = {}, options = {}) => {
    const { findings, cluster } = await diagnoseCluster({ ...optionsFor(url, config), ...options });
    expect([cluster.complete, findings[0]?.confidence]).toEqual([false, 'confirmed']);
    return findings[0];
  };
  const servedWith = async (certificate) => {
    const server = await apiServer({
      tls: await issue('api', { by: authority, names: ['127.0.0.1'], ...certificate }),
    });
    const finding = await first(server.url);
    expect(server.requests, 'nothing is sent to a server that is not trusted').toEqual([]);
    return finding;
  };

  test('its certificate has expired', async () => {
    const day = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 7);
    expect(await servedWith({ from: -9, to: -2 })).toMatchObject({
      id: 'tls/certificate-expired',
      facts: { notAfter: expect.stringContaining(day) },
    });
  });

  test('its certificate is not valid yet', async () => {
    expect((await servedWith({ from: 2 })).id).toBe('tls/certificate-not-yet-valid');
  });

  test('another CA signed it', async () => {
    expect((await servedWith({ by: await issue('cluster-ca') })).id).toBe('tls/unknown-authority');
  });

  test('it has another name', async () => {
    expect(await servedWith({ names: ['kubernetes', '10.43.0.1'] })).toMatchObject({
      id: 'tls/name-mismatch',
      facts: { names: 'kubernetes, 10.43.0.1', wanted: '127.0.0.1' },
    });
  });

  test('nothing listens', async () => {
    const closed = createTcpServer();
    const port = await listening(closed);
    closed.close();
    expect(await first(`https://127.0.0.1:${port}`)).toMatchObject({
      id: 'api/server-unreachable',
      facts: { server: `127.0.0.1:${port}` },
    });
  });

  test.each([
    ['says nothing', () => {}],
    ['hangs up', (socket) => socket.destroy()],
  ])('it accepts the connection and %s', async (_, behave) => {
    const port = await listening(createTcpServer(behave));
    expect((await first(`https://127.0.0.1:${port}`, {}, { timeout: 500 })).id).toBe('api/server-unreachable');
  });

  test('it speaks plain HTTP', async () => {
    expect((await first(`https://127.0.0.1:${await listening(createHttpServer())}`)).id).toBe('tls/protocol-mismatch');
  });

  test('our own certificate has expired, of which it says only "Unauthorized"', async () => {
    const { url } = await apiServer({ intercept: ({ client }) => (client ? undefined : status(401, 'Unauthorized')) });
    const old = await issue('admin', { by: authority, from: -400, to: -35 });
    const user = { 'client-certificate-data': base64(old.cert), 'client-key-data': base64(old.key) };
    const { findings } = await diagnoseCluster(optionsFor(url, { user }));
    expect(findings).toMatchObject([
      { id: 'tls/certificate-expired' },
      { id: 'api/unauthorized', causedBy: [findings[0].key] },
    ]);
  });

  test('a certificate near its end is a risk', async () => {
    const report = await diagnoseServing({
      tls: await issue('api', { by: authority, names: ['127.0.0.1'], from: -355, to: 10 }),
    });
    expect(idsOf(report)).toEqual(['tls/certificate-expiring']);
  });
});

describe('lists', () => {
  const many = [SHOP, ...Array.from({ length: 1200 }, (_, i) => pod(`web-${i}`)), pod('last', CRASHING)];
  const isWhole = (report) =>
    expect([report.cluster.pods, idsOf(report), report.skipped]).toEqual([1201, ['workload/crash-loop'], []]);
  const once = (test, answer) => {
    let isDone = false;
    return (request) => {
      if (isDone || !test(request)) return undefined;
      isDone = true;
      return answer(request);
    };
  };
  const tokens = ({ server }) => server.requests.filter(isPodList).map(({ query }) => query.continue);
  const isSecondPage = (request) => isPodList(request) && request.query.continue === '500';

  test('are paged, past an empty page, and only ever with GET', async () => {
    const report = await diagnoseServing({
      objects: many,
      intercept: once(isPodList, () => ({ body: { metadata: { continue: '0' }, items: null } })),
    });
    isWhole(report);
    expect(tokens(report)).toEqual([undefined, '0', '500', '1000']);
    expect(new Set(report.server.requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test('go on with the token that an expired list offers', async () => {
    const report = await diagnoseServing({
      objects: many,
      intercept: once(isSecondPage, () => status(410, 'Expired', { metadata: { continue: '0500' } })),
    });
    isWhole(report);
    expect(tokens(report)).toEqual([undefined, '500', '0500', '1000']);
  });

  test('start again if it offers none, but not for ever', async () => {
    isWhole(await diagnoseServing({ objects: many, intercept: once(isSecondPage, () => status(410, 'Expired')) }));
    const report = await diagnoseServing({
      objects: many,
      intercept: (request) => (isSecondPage(request) ? status(410, 'Expired') : undefined),
    });
    expect([report.cluster.complete, skippedIn(report)]).toEqual([false, ['pods: the request failed (Expired)']]);
  });

  test('survive a connection that is reset', async () => {
    isWhole(
      await diagnoseServing({
        objects: many,
        intercept: once(isSecondPage, ({ socket }) => socket.destroy() && never()),
      }),
    );
  });

  test('wait as long as Retry-After says', async () => {
    const times = [];
    const intercept = ({ path }) =>
      path.endsWith('/nodes') && times.push(performance.now()) === 1
        ? { ...status(429, 'TooManyRequests'), headers: { 'retry-after': '1' } }
        : undefined;
    expect((await diagnoseServing({ intercept })).skipped).toEqual([]);
    expect(times[1] - times[0]).toBeGreaterThan(990);
  });

  test.each([
    ['0', 11],
    ['3600', 1],
  ])('give up on a server that always says Retry-After: %s', async (seconds, tries) => {
    const busy = { ...status(503, 'ServiceUnavailable'), headers: { 'retry-after': seconds } };
    const report = await diagnoseServing({ intercept: ({ path }) => (path.endsWith('/jobs') ? busy : undefined) });
    expect(report.server.requests.filter(({ path }) => path.endsWith('/jobs'))).toHaveLength(tries);
    expect(skippedIn(report)).toEqual(['jobs.batch: the request failed (ServiceUnavailable)']);
  });

  test('one that hangs is skipped, and the rest is diagnosed', async () => {
    const intercept = ({ path }) => (path.endsWith('/jobs') ? never() : undefined);
    const report = await diagnoseServing({ objects: [SHOP, pod('web', CRASHING)], intercept }, { timeout: 3000 });
    expect([idsOf(report), skippedIn(report)]).toEqual([
      ['workload/crash-loop'],
      [expect.stringMatching(/^jobs.batch: no answer in time/)],
    ]);
  });

  test('an abort signal ends them all', async () => {
    const stop = new AbortController();
    const intercept = (request) => (isPodList(request) ? (stop.abort() ?? never()) : undefined);
    expect((await diagnoseServing({ intercept }, { signal: stop.signal, timeout: 3_600_000 })).cluster.complete).toBe(
      false,
    );
  });

  test('no more requests are in flight than allowed', async () => {
    const flight = { now: 0, most: 0 };
    const intercept = async () => {
      flight.most = Math.max(flight.most, ++flight.now);
      for (let i = 0; i < 20; i++) await tick();
      flight.now--;
    };
    await diagnoseServing(
      { objects: Array.from({ length: 30 }, (_, i) => pod(`web-${i}`, CRASHING)), intercept },
      { concurrency: 3 },
    );
    expect(flight.most).toBe(3);
  });

  test('a server without aggregated discovery is asked group by group', async () => {
    const listable = (name, kind) => ({ resources: [{ name, kind, namespaced: true, verbs: ['list'] }] });
    const answers = {
      '/api': { versions: ['v1'] },
      '/api/v1': listable('pods', 'Pod'),
      '/apis': {
        groups: [
          { versions: [{ groupVersion: 'batch/v1beta1' }] },
          { versions: [{ groupVersion: 'metrics.k8s.io/v1beta1' }] },
        ],
      },
      '/apis/batch/v1beta1': listable('cronjobs', 'CronJob'),
    };
    const intercept = ({ path }) =>
      path.includes('metrics') ? status(503, 'ServiceUnavailable') : answers[path] && { body: answers[path] };
    const report = await diagnoseServing({ intercept });
    expect(report.server.requests.map(({ path }) => path)).toContain('/apis/batch/v1beta1/cronjobs');
    expect(skippedIn(report)).toEqual(['metrics.k8s.io/v1beta1: its API does not answer']);
  });
});

describe('logs', () => {
  test('the last words of the run that crashed are quoted, and masked', async () => {
    const logs = { 'web previous': 'starting\nFATAL: no schema for password=planted-value\n', web: 'starting\n' };
    const { findings, cluster } = await diagnoseServing({ objects: [SHOP, pod('web', CRASHING), pod('well')], logs });
    expect([findings[0].facts.lastWords, cluster.logs]).toEqual(['FATAL: no schema for password=[masked]', 2]);
  });

  test('only so many are read, and the report says so', async () => {
    const report = await diagnoseServing({
      objects: [SHOP, ...Array.from({ length: 60 }, (_, i) => pod(`web-${i}`, CRASHING))],
    });
    expect(report.server.requests.filter(({ path }) => path.endsWith('/log'))).toHaveLength(2 * 40);
    expect(skippedIn(report)).toEqual([expect.stringContaining('of 60 failing containers, the logs of 40 were read')]);
  });
});

describe('what is read', () => {
  const planted = 'planted-value';
  const env = [
    { name: 'ANY', value: planted },
    { name: 'DB_URL', value: `postgres://app:${planted}@db:5432/${planted}` },
  ];
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': planted };
  const containers = [
    { name: 'app', env, livenessProbe: { httpGet: { httpHeaders: [{ name: 'X-Key', value: planted }] } } },
  ];
  const objects = [
    SHOP,
    node('node-a'),
    pod('web', CRASHING, { spec: { containers }, metadata: { annotations } }),
    object('Secret', 'db', { metadata: { annotations }, data: { password: planted } }),
    object('ConfigMap', 'db', { data: { password: planted } }),
    object('CronJob', 'db', {
      spec: {
        schedule: '@daily',
        jobTemplate: { spec: { template: { metadata: { annotations }, spec: { containers } } } },
      },
    }),
  ];

  test('is plain data without secrets, which gives the same report when read back', async () => {
    const server = await apiServer({ objects, logs: { 'web previous': 'panic: no schema\n' } });
    const client = connect(optionsFor(server.url));
    const lines = [];
    const live = await diagnoseEntries((sink) =>
      readCluster(clusterOf(client), { add: (entry) => lines.push(JSON.stringify(entry)) && sink.add(entry) }),
    );
    client.close();
    expect(lines.join()).not.toContain(planted);
    expect(server.requests.find(({ path }) => path.endsWith('/secrets')).headers.accept).toContain(
      'as=PartialObjectMetadataList',
    );
    const replayed = await diagnoseEntries(async (sink) => {
      for (const line of lines) await sink.add(JSON.parse(line));
    });
    expect(idsOf(live)).toEqual(['workload/crash-loop']);
    expect(replayed).toEqual(live);
  });

  test('is what deploy/rbac.yaml grants, but for Secrets', () => {
    const [role] = parseAllDocuments(readFileSync('deploy/rbac.yaml', 'utf8')).map((document) => document.toJS());
    const granted = role.rules.flatMap(({ apiGroups: [group], resources, verbs }) =>
      resources.map((one) => `${verbs} ${one}${group && `.${group}`}`),
    );
    const read = CHECKED_KINDS.filter(({ kind }) => kind !== 'Secret').map((kind) => `list ${nameOf(kind)}`);
    expect(granted.sort()).toEqual(['get pods/log', ...read].sort());
  });

  test.each([renderTerminal, renderMarkdown])('is said in the report of a healthy cluster', async (render) => {
    const text = render(await diagnoseServing({ objects: [SHOP, pod('web')] }));
    expect(text).toContain('No fault found in the cluster');
    expect(text).toMatch(/checked\s+1\s+pod/);
  });
});

describe('the command', () => {
  async function run(args, content, { program = KUBEVET, ...config } = {}) {
    const { kubeconfig, root } = optionsFor((await apiServer(content)).url, config);
    if (program !== KUBEVET) symlinkSync(KUBEVET, join(root, program));
    const path = program === KUBEVET ? program : join(root, program);
    return new Promise((done) =>
      execFile(process.execPath, [path, ...args], { env: { KUBECONFIG: kubeconfig } }, (error, stdout, stderr) =>
        done({ status: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }
  const broken = { objects: [SHOP, pod('web', CRASHING), pod('well')] };
  const denying = (pattern, content = { objects: [SHOP] }) => ({
    ...content,
    intercept: ({ path }) => (pattern.test(path) ? status(403, 'Forbidden') : undefined),
  });

  test.each([
    ['a healthy cluster', [], { objects: [SHOP] }, 0, /No fault found/],
    ['a fault', [], broken, 1, /workload\/crash-loop/],
    ['the object at fault', ['pods/web'], broken, 1, /workload\/crash-loop/],
    ['another object, named as two words', ['pod', 'well', '-n', 'shop'], broken, 0, /checked\s1\spod/],
    ['a namespace, which is not the cluster', ['-n', 'shop'], { objects: [SHOP] }, 0, /rest of the cluster was not/],
    ['Secrets denied', [], denying(/secrets/), 0, /secrets: RBAC does not allow it/],
    ['nodes denied', [], denying(/nodes/), 2, /Too little of the cluster/],
    ['nodes denied, with -n', ['-n', 'shop'], denying(/nodes/), 0, /nodes: RBAC/],
    ['nodes denied, and a fault', [], denying(/nodes/, broken), 1, /workload\/crash-loop/],
    ['everything denied', ['--lang', 'zh'], denying(/./), 2, /无法判断/],
    ['a refused token', [], { intercept: () => status(401, 'Unauthorized') }, 1, /api\/unauthorized/],
  ])('%s', async (_, args, content, exit, output) => {
    expect(await run(['cluster', ...args], content)).toEqual({
      status: exit,
      stdout: expect.stringMatching(output),
      stderr: '',
    });
  });

  test("a user who may read one namespace gets their context's", async () => {
    const { status, stdout } = await run(['cluster'], denying(/v[12]\/(?!namespaces\/shop)/, broken), {
      context: { namespace: 'shop' },
    });
    expect([status, stdout]).toEqual([1, expect.stringMatching(/crash-loop[\s\S]*only "shop" was tried/)]);
  });

  test.each([
    [['pod/wep'], /no Pod "wep". Did you mean .*web/],
    [['pdo/web'], /no kind "pdo"/],
    [['-n', 'shpo'], /no Namespace "shpo"/],
    [['-n', '../x'], /cannot be the name of a namespace/],
    [['post.txt'], /not KIND\/NAME/],
    [['--timeout', 'soon'], /--timeout cannot be "soon"/],
  ])('%j is refused', async (args, message) => {
    expect(await run(['cluster', ...args], broken)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  test('as a kubectl plugin it checks the cluster by default, and keeps the other commands', async () => {
    const plugin = { program: 'kubectl-vet' };
    expect((await run([], broken, plugin)).status).toBe(1);
    expect((await run(['-n', 'shop', 'pod/well'], broken, plugin)).status).toBe(0);
    expect((await run(['rules'], broken, plugin)).stdout).toContain('network/ip-range-exhausted');
    expect((await run(['--help'], broken, plugin)).stdout).toMatch(/kubectl vet[\s\S]*--kubeconfig/);
  });
});
