import { chmodSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { diagnoseCluster } from '../../src/index.js';
import { proxyFor } from '../../src/transport/kubernetes/proxy.js';
import {
  apiServer,
  authority,
  base64,
  kubeconfigText,
  listening,
  optionsFor,
  serving,
  status,
} from '../support/api-server.js';
import { issue } from '../support/certificates.js';
import { folderWith } from '../support/command.js';
import { idsOf } from '../support/reports.js';

const alice = await issue('alice', { by: authority });
const seen = ({ requests }, read) => [...new Set(requests.map(read))];
const tokensAt = (server) => seen(server, ({ headers }) => headers.authorization);

async function expectRead(options) {
  const report = await diagnoseCluster(options);
  expect(report).toMatchObject({ findings: [], skipped: [], cluster: { complete: true } });
  return report;
}

const refusal = (options) =>
  diagnoseCluster(options).then(
    () => expect.unreachable(),
    (error) => {
      expect(error.name, error.stack).toBe('InputError');
      expect(error.reason.zh).toMatch(/\p{Script=Han}/u);
      return error.message;
    },
  );

describe('finding the kubeconfig', () => {
  test('KUBECONFIG is merged, the first file wins, and each path is relative to its own file', async () => {
    const server = await apiServer();
    const root = folderWith({
      'a/config': 'current-context: prod\nusers: [{name: me, user: {tokenFile: token}}]',
      'a/token': 'first\n',
      'b/config': `current-context: other
clusters: [{name: prod, cluster: {server: "${server.url}", certificate-authority: ca.crt}}]
users: [{name: me, user: {token: second}}]
contexts: [{name: prod, context: {cluster: prod, user: me}}]`,
      'b/ca.crt': authority.cert,
      empty: '',
    });
    const KUBECONFIG = ['missing', 'a/config', 'empty', 'b/config'].map((path) => join(root, path)).join(':');
    expect((await expectRead({ root, env: { KUBECONFIG: `${KUBECONFIG}:` } })).cluster.context).toBe('prod');
    expect(tokensAt(server)).toEqual(['Bearer first']);
  });

  test('--context picks the cluster, and --kubeconfig sets KUBECONFIG aside', async () => {
    const [one, two] = [await apiServer(), await apiServer()];
    const root = folderWith({
      one: kubeconfigText(one.url, { name: 'one' }),
      two: kubeconfigText(two.url, { name: 'two' }),
    });
    const env = { KUBECONFIG: `${root}/one:${root}/two` };
    await expectRead({ root, env, context: 'two' });
    await expectRead({ root, env, kubeconfig: `${root}/two` });
    expect(one.requests).toEqual([]);
    expect(await refusal({ root, env, context: 'tow' })).toMatch(/no context "tow".*one, two/);
  });

  test.each([
    'home/.kube/config',
    'etc/rancher/rke2/rke2.yaml',
    'etc/rancher/k3s/k3s.yaml',
    'etc/kubernetes/admin.conf',
  ])('%s is found', async (path) => {
    const server = await apiServer();
    const user = { 'client-certificate-data': base64(alice.cert), 'client-key-data': base64(alice.key) };
    const root = folderWith({ [path]: kubeconfigText(server.url, { name: 'default', user }) });
    await expectRead({ root, env: { HOME: join(root, 'home') } });
    expect(seen(server, ({ client }) => client)).toEqual(['alice']);
  });

  test("a KUBECONFIG that names nothing does not fall back to this machine's cluster", async () => {
    const server = await apiServer();
    const root = folderWith({ 'etc/rancher/k3s/k3s.yaml': kubeconfigText(server.url) });
    expect(await refusal({ root, env: { KUBECONFIG: `${root}/typo` } })).toContain('KUBECONFIG names no file');
    expect(server.requests).toEqual([]);
  });

  test("in a pod, the ServiceAccount's token and CA are used", async () => {
    const server = await apiServer();
    const account = 'var/run/secrets/kubernetes.io/serviceaccount';
    const root = folderWith({ [`${account}/token`]: 'of-the-pod', [`${account}/ca.crt`]: authority.cert });
    const env = { HOME: root, KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(server.port) };
    await expectRead({ root, env });
    expect(tokensAt(server)).toEqual(['Bearer of-the-pod']);
  });

  test.each([
    ['with a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['by PowerShell, as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('a file saved %s is read', async (_, save) => {
    const root = folderWith({ config: save(kubeconfigText((await apiServer()).url)) });
    await expectRead({ root, env: {}, kubeconfig: `${root}/config` });
  });

  test.each([
    ['users:\n- name: a\n  user: {token: "planted-token\n', /not a valid kubeconfig \(line \d/],
    ['clusters: planted-token', /not a valid kubeconfig \(clusters\)/],
    ['planted-token', /not a valid kubeconfig\./],
    ['users: [*planted-token]', /not a valid kubeconfig/],
    ['', /has no context/],
    ['contexts: [{name: a, context: {cluster: b}}]', /no current context.*one of: a/],
    ['current-context: a\ncontexts: [{name: a, context: {cluster: b}}]', /cluster "b".*no valid server/],
  ])('a bad file is refused without quoting it: %j', async (config, expected) => {
    const root = folderWith({ config });
    const message = await refusal({ root, env: {}, kubeconfig: `${root}/config` });
    expect(message).toMatch(expected);
    expect(message).not.toContain('planted');
  });

  test('no kubeconfig at all says where it looked', async () => {
    const root = folderWith();
    expect(await refusal({ root, env: { HOME: root } })).toMatch(/~\/.kube\/config.*RKE2, K3s/);
    expect(await refusal({ root, env: {}, kubeconfig: `${root}/none` })).toMatch(/Cannot read .*none: no such file/);
  });
});

describe('credentials', () => {
  test('a client certificate in files, with impersonation', async () => {
    const server = await apiServer();
    const user = {
      'client-certificate': 'pki/a.crt',
      'client-key': 'pki/a.key',
      as: 'bob',
      'as-groups': ['ops', 'dev'],
    };
    await expectRead(optionsFor(server.url, { user, files: { 'pki/a.crt': alice.cert, 'pki/a.key': alice.key } }));
    const who = ({ client, headers }) =>
      `${client} as ${headers['impersonate-user']} in ${headers['impersonate-group']}`;
    expect(seen(server, who)).toEqual(['alice as bob in ops, dev']);
  });

  test.each([
    [{ username: 'admin', password: 'pw' }, `Basic ${base64('admin:pw')}`],
    [{ 'auth-provider': { name: 'oidc', config: { 'id-token': 'id' } } }, 'Bearer id'],
    [{ token: 'plain', exec: { apiVersion: 'v', command: 'never-run' } }, 'Bearer plain'],
  ])('%j', async (user, header) => {
    const server = await apiServer();
    await expectRead(optionsFor(server.url, { user }));
    expect(tokensAt(server)).toEqual([header]);
  });

  test('a token file is read again when the server refuses the old token', async () => {
    const server = await apiServer({
      intercept({ headers, path }) {
        if (path === '/api' || headers.authorization === 'Bearer new') return undefined;
        writeFileSync(join(options.root, 'token'), 'new');
        return status(401, 'Unauthorized');
      },
    });
    const options = optionsFor(server.url, { user: { tokenFile: 'token' }, files: { token: 'old' } });
    await expectRead(options);
    expect(tokensAt(server)).toEqual(['Bearer old', 'Bearer new']);
  });

  test.each([
    [{}, 'Bearer inline'],
    [{ token: '\n' }, 'Bearer inline'],
    [{ token: 'filed\n' }, 'Bearer filed'],
  ])('a token serves while the file beside it is missing or empty: %j', async (files, expected) => {
    const server = await apiServer();
    await expectRead(optionsFor(server.url, { user: { token: 'inline', tokenFile: 'token' }, files }));
    expect(tokensAt(server)).toEqual([expected]);
  });

  test.each([
    ['yes', true],
    ['On', true],
    ['no', false],
  ])('insecure-skip-tls-verify: %s is read as YAML 1.1', async (word, complete) => {
    const { url } = await apiServer();
    const config = `{current-context: a, contexts: [{name: a, context: {cluster: a}}],
      clusters: [{name: a, cluster: {server: "${url}", insecure-skip-tls-verify: ${word}}}]}`;
    const report = await diagnoseCluster({ kubeconfig: join(folderWith({ config }), 'config'), env: {} });
    expect(report.cluster.complete).toBe(complete);
  });

  test.each([
    [{ user: { tokenFile: 'gone' } }, /Cannot read .*gone/],
    [
      { user: { 'client-certificate-data': base64(alice.cert), 'client-key-data': base64(serving.key) } },
      /do not belong together/,
    ],
    [{ user: { 'client-certificate': 'gone.crt', 'client-key': 'gone.key' } }, /Cannot read .*gone.crt/],
    [{ user: { token: 'two\nlines' } }, /line break/],
    [{ user: { 'auth-provider': { name: 'gcp' } } }, /auth-provider "gcp"/],
    [{ cluster: { 'certificate-authority-data': base64('nothing') } }, /no PEM certificate/],
    [{ cluster: { 'proxy-url': 'ftp://127.0.0.1:1' } }, /proxy-url is not/],
  ])('unusable settings are refused (%#)', async (config, expected) => {
    const server = await apiServer();
    expect(await refusal(optionsFor(server.url, config))).toMatch(expected);
    expect(server.requests).toEqual([]);
  });

  test('no secret is sent over plain HTTP, and no redirect is followed', async () => {
    const elsewhere = await apiServer();
    const headers = [];
    const port = await listening(
      createHttpServer((request, response) => {
        headers.push(request.headers.authorization);
        response.writeHead(302, { location: elsewhere.url }).end();
      }),
    );
    expect((await diagnoseCluster(optionsFor(`http://127.0.0.1:${port}`))).cluster.complete).toBe(false);
    expect([headers, elsewhere.requests]).toEqual([[undefined], []]);
  });
});

describe('exec plugins', () => {
  const apiVersion = 'client.authentication.k8s.io/v1';

  function withPlugin(server, script, exec = {}) {
    const plugin = `#!${process.execPath}
      const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
      const answer = (status) => console.log(JSON.stringify({ kind: info.kind, apiVersion: info.apiVersion, status }));
      ${script}`;
    const user = { exec: { apiVersion, command: './bin/login', interactiveMode: 'Never', ...exec } };
    const options = optionsFor(server.url, { user, files: { 'bin/login': plugin } });
    chmodSync(join(options.root, 'bin/login'), 0o755);
    return options;
  }

  test('it may answer in YAML', async () => {
    const server = await apiServer();
    const answer = `apiVersion: ${apiVersion}\nkind: ExecCredential\nstatus:\n  token: issued\n  expirationTimestamp: 2999-01-01T00:00:00Z`;
    await expectRead(withPlugin(server, `console.log(${JSON.stringify(answer)})`));
    expect(tokensAt(server)).toEqual(['Bearer issued']);
  });

  test('it runs once, with its arguments, environment and the cluster', async () => {
    const server = await apiServer();
    const script =
      "answer({ token: [process.argv[2], process.env.TEAM, info.spec.cluster.server, process.pid].join(' ') })";
    await expectRead(
      withPlugin(server, script, { args: ['$eu'], env: [{ name: 'TEAM', value: 'ops' }], provideClusterInfo: true }),
    );
    expect(tokensAt(server)).toEqual([expect.stringContaining(`Bearer $eu ops ${server.url} `)]);
  });

  test('it may give a certificate', async () => {
    const server = await apiServer();
    await expectRead(
      withPlugin(server, `answer(${JSON.stringify({ clientCertificateData: alice.cert, clientKeyData: alice.key })})`),
    );
    expect(seen(server, ({ client }) => client)).toEqual(['alice']);
  });

  test('it runs again, once, when its token is refused', async () => {
    const server = await apiServer({ intercept: () => status(401, 'Unauthorized') });
    const report = await diagnoseCluster(withPlugin(server, 'answer({ token: String(process.pid) })'));
    expect(idsOf(report)).toEqual(['api/unauthorized']);
    expect(tokensAt(server)).toHaveLength(2);
  });

  test.each([
    ['process.exit(3)', {}, /failed \(3\)/],
    ["console.log('planted-token')", {}, /did not print an ExecCredential/],
    ["info.apiVersion += 'beta1'; answer({ token: 'planted-token' })", {}, /did not print an ExecCredential/],
    ['', { command: './bin/none', installHint: 'Get it from the wiki.' }, /not installed. Get it from the wiki/],
    ['', { interactiveMode: 'Always' }, /needs a terminal/],
  ])('its failure is named: %s %j', async (script, exec, expected) => {
    const message = await refusal(withPlugin(await apiServer(), script, exec));
    expect(message).toMatch(expected);
    expect(message).not.toContain('planted');
  });
});

describe('the way to the server', () => {
  test("a server URL with a path, as behind Rancher's proxy", async () => {
    const server = await apiServer({ prefix: '/k8s/clusters/c-m-4f7' });
    expect((await expectRead(optionsFor(`${server.url}/`))).cluster.server).toBe(server.url);
  });

  test('tls-server-name, insecure-skip-tls-verify, a CA that is no root, and the system CAs', async () => {
    const middle = await issue('intermediate', { by: authority, isAuthority: true });
    const { url } = await apiServer({ tls: await issue('api', { by: middle, names: ['inner.test'] }) });
    const named = { 'tls-server-name': 'inner.test', 'certificate-authority-data': undefined };
    await expectRead(optionsFor(url, { cluster: { ...named, 'certificate-authority-data': base64(middle.cert) } }));
    await expectRead(
      optionsFor(url, { cluster: { 'insecure-skip-tls-verify': true, 'certificate-authority-data': undefined } }),
    );
    const options = optionsFor(url, { cluster: named, files: { bundle: middle.cert } });
    await expectRead({ ...options, env: { SSL_CERT_FILE: join(options.root, 'bundle') } });
  });

  /** Whatever it is asked for, it connects to the test's own server. */
  async function httpProxy(server, proxy = createHttpServer()) {
    const asked = new Set();
    proxy.on('connect', ({ url, headers }, socket) => {
      asked.add(`${url} ${headers['proxy-authorization']}`);
      if (!server) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(server.port, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
    return { asked, port: await listening(proxy) };
  }

  test('HTTPS_PROXY with a password, and a compressed answer', async () => {
    const packed = { body: gzipSync('{"items":[]}'), headers: { 'content-encoding': 'gzip' } };
    const server = await apiServer({ intercept: ({ path }) => (path.endsWith('/nodes') ? packed : undefined) });
    const { asked, port } = await httpProxy(server);
    await expectRead({ ...optionsFor('https://api.test:6443'), env: { https_proxy: `me:p%40ss@127.0.0.1:${port}` } });
    expect([...asked]).toEqual([`api.test:6443 Basic ${base64('me:p@ss')}`]);
    expect(seen(server, ({ headers }) => `${headers.host} ${headers['accept-encoding']}`)).toEqual([
      'api.test:6443 gzip',
    ]);
  });

  test('a proxy-url over TLS', async () => {
    const { asked, port } = await httpProxy(
      await apiServer(),
      createHttpsServer({ cert: serving.cert, key: serving.key }),
    );
    await expectRead(optionsFor('https://api.test', { cluster: { 'proxy-url': `https://127.0.0.1:${port}` } }));
    expect([...asked]).toEqual(['api.test:443 undefined']);
  });

  test('a SOCKS5 proxy, which resolves the name', async () => {
    const server = await apiServer();
    const asked = new Set();
    const proxy = createTcpServer((socket) =>
      socket.once('data', () => {
        socket.write(Buffer.of(5, 0));
        socket.once('data', (request) => {
          asked.add(request.toString('latin1', 5, 5 + request[4]));
          socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
          socket.pipe(connect(server.port, '127.0.0.1').on('error', () => {})).pipe(socket);
        });
      }),
    );
    await expectRead(
      optionsFor('https://api.test', { cluster: { 'proxy-url': `socks5://127.0.0.1:${await listening(proxy)}` } }),
    );
    expect([...asked]).toEqual(['api.test']);
  });

  test('a proxy that refuses is the finding, and its password is not shown', async () => {
    const { port } = await httpProxy(undefined);
    const report = await diagnoseCluster(
      optionsFor('https://api.test', { cluster: { 'proxy-url': `http://me:planted@127.0.0.1:${port}` } }),
    );
    expect(report.findings[0]).toMatchObject({ id: 'network/proxy-misconfigured', confidence: 'confirmed' });
    expect(JSON.stringify(report)).not.toContain('planted');
  });

  test.each([
    ['https://10.1.2.3:6443', 'a.test, 10.0.0.0/8', false],
    ['https://10.1.2.3:6443', '10.2.0.0/16,10.1.2.30,10.0.0.0/99', true],
    ['https://10.1.2.3:6443', '10.1.2.3:6443', false],
    ['https://10.1.2.3:6443', '10.1.2.3:443', true],
    ['https://[fd00::5]:6443', 'fd00::/8', false],
    ['https://api.corp.test', 'CORP.test', false],
    ['https://corp.test', '.corp.test', true],
    ['https://api.corp.test', '*.corp.test', false],
    ['https://notcorp.test', 'corp.test', true],
    ['https://api.test', '*', false],
    ['https://127.0.0.1:6443', '', false],
    ['http://api.test', '', false],
  ])('%s with NO_PROXY=%s is proxied: %s', (server, NO_PROXY, isProxied) => {
    expect(proxyFor(new URL(server), undefined, { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY }) !== undefined).toBe(
      isProxied,
    );
  });
});
