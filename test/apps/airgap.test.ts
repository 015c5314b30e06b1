// What a real registry cannot be made to do on demand. The real one is in e2e/airgap.test.ts.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkRegistry } from '../../src/apps/airgap/check.js';
import { copyFiles } from '../../src/apps/airgap/handover.js';
import { fullName, parseImage, parsePlatform, shortName } from '../../src/apps/airgap/image.js';
import { parseImageList, readImageLists } from '../../src/apps/airgap/image-list.js';
import { savedLogin } from '../../src/apps/airgap/login.js';
import { planImages } from '../../src/apps/airgap/plan.js';
import { parseRegistry } from '../../src/apps/airgap/registry-address.js';
import { settingFiles } from '../../src/apps/airgap/settings.js';
import { authority, listening, serving } from '../support/api-server.js';
import { folderWith, KUBEVET, kubevet } from '../support/command.js';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const LOGIN = { username: 'puller', password: 'pull-secret' };

/** `answer(path, headers)` gives `[status, body, headers]`, or nothing to hang. */
async function serve(answer, { isPlain = false } = {}) {
  const requests = [];
  const handle = ({ url, headers }, response) => {
    requests.push({ url, authorization: headers.authorization });
    const [status, body = '', more] = answer(url, headers) ?? [];
    if (status) response.writeHead(status, more).end(typeof body === 'string' ? body : JSON.stringify(body));
  };
  const port = await listening(
    isPlain ? createServer(handle) : createTlsServer({ cert: serving.cert, key: serving.key }, handle),
  );
  return { requests, url: `${isPlain ? 'http' : 'https'}://127.0.0.1:${port}` };
}

describe('lists', () => {
  const text = 'rancher/shell:v0.2.1\nquay.io/jetstack/cert-manager-webhook:v1.15.3\n';
  const namesIn = async (content) =>
    (await readImageLists([join(folderWith({ list: content }), 'list')]))[0].images.map(fullName);

  test.each([
    ['CRLF and a byte order mark', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['UTF-16, big-endian and unmarked', Buffer.from(text, 'utf16le').swap16()],
    ['comments and blank lines', `# 镜像\n\n  ${text.replaceAll('\n', '\t# needed\n\n')}`],
    ['sources', text.replaceAll('\n', ' core,fleet:104.1.0+up0.10.4\n')],
    ['quotes and dashes', text.replace(/.+/g, '- "$&"')],
  ])('%s', async (_, content) => expect(await namesIn(content)).toEqual(await namesIn(text)));

  test.each([
    ['busybox', 'docker.io/library/busybox:latest'],
    ['index.docker.io/rancher/shell:1', 'docker.io/rancher/shell:1'],
    ['localhost:5000/a/b', 'localhost:5000/a/b:latest'],
    [`rancher/shell:1@${DIGEST}`, `docker.io/rancher/shell@${DIGEST}`],
  ])('%s is %s', (written, name) => expect(fullName(parseImage(written))).toBe(name));

  test.each([
    '<!DOCTYPE html>',
    '404: Not Found',
    'a/b:1 c/d:2',
    'a/../b:1',
    'a/b:v1+rke2r1',
    'a/b@sha256:12',
    'a/b v1',
  ])('%s is refused with its line', (line) =>
    expect(() => parseImageList(`a/b:1\n${line}`, 'list.txt')).toThrow('list.txt:2:'),
  );

  test('an empty list does not pass', () => expect(() => parseImageList('# none\n', 'list.txt')).toThrow('no image'));
});

describe('check', () => {
  const MANIFEST = [200, { config: { digest: DIGEST } }];
  const CONFIG = [200, { os: 'linux', architecture: 'amd64' }];
  const usual = (path) => (path === '/v2/' ? [200, {}] : path.includes('/manifests/') ? MANIFEST : CONFIG);
  const check = ({ url }, { count = 1, ...options } = {}) =>
    checkRegistry(
      Array.from({ length: count }, (_, i) => parseImage(`team/app-${i}:1`)),
      {
        registry: parseRegistry(url),
        platform: parsePlatform(),
        authority: authority.cert,
        env: { HOME: folderWith() },
        ...options,
      },
    );
  const bearer = (realm) => [401, '', { 'www-authenticate': `Bearer service="a,b",realm="${realm}/token"` }];
  const unknown = (reason) => ({ present: 0, missing: [], unknown: [{ reason: expect.stringContaining(reason) }] });

  test('credentials do not follow a redirect to storage', async () => {
    const storage = await serve(() => CONFIG);
    const registry = await serve((path, { authorization }) => {
      if (!authorization) return [401, '', { 'www-authenticate': 'Basic realm="x"' }];
      return path.includes('/blobs/') ? [307, '', { location: `${storage.url}/blob` }] : usual(path);
    });
    expect(await check(registry, { login: LOGIN })).toMatchObject({ present: 1 });
    expect(storage.requests).toEqual([{ url: '/blob', authorization: undefined }]);
  });

  test('a challenge from behind a redirect is not answered', async () => {
    const other = await serve(() => bearer(other.url));
    const registry = await serve((path) => [302, '', { location: other.url + path }]);
    expect(await check(registry, { login: LOGIN })).toMatchObject(unknown('redirects to another address'));
    expect(other.requests).toEqual([{ url: '/v2/', authorization: undefined }]);
  });

  test('a token service without TLS gets no password', async () => {
    const tokens = await serve(() => [200, { token: 'anonymous' }], { isPlain: true });
    const registry = await serve(() => bearer(tokens.url));
    expect(await check(registry, { login: LOGIN })).toMatchObject(unknown('plain HTTP'));
    expect(new Set(tokens.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
  });

  test('a token that runs out is renewed, and a wrong password is tried once', async () => {
    let issued = 0;
    const tokens = await serve((_, { authorization }) =>
      atob(authorization.slice(6)).endsWith(LOGIN.password) ? [200, { access_token: `t${++issued}` }] : [401],
    );
    const registry = await serve((path, { authorization }) =>
      !authorization || (path.includes('/blobs/') && authorization === 'Bearer t2') ? bearer(tokens.url) : usual(path),
    );
    expect([(await check(registry, { login: LOGIN })).present, issued]).toEqual([1, 3]);
    expect((await check(registry, { count: 20, login: { ...LOGIN, password: 'wrong' } })).unknown).toHaveLength(20);
    expect(tokens.requests).toHaveLength(4);
  });

  test('a short rate limit is waited out, and a long one ends the asking', async () => {
    let refusals = 2;
    const brief = await serve((path) =>
      path !== '/v2/' && refusals-- > 0 ? [429, '', { 'retry-after': '0' }] : usual(path),
    );
    expect(await check(brief)).toMatchObject({ present: 1 });
    const long = await serve((path) => (path === '/v2/' ? usual(path) : [429, '', { 'retry-after': '3600' }]));
    expect((await check(long, { count: 50 })).unknown).toHaveLength(50);
    expect(long.requests.length).toBeLessThanOrEqual(9);
  });

  test.each([
    ['no registry', () => [404, 'not found'], '/v2/'],
    ['a site that answers everything', () => [200, '<html>'], '/v2/'],
    ["a proxy's page", (path) => (path === '/v2/' ? usual(path) : [404, '<html>']), 'HTTP 404'],
    ['a denial as 404', (path) => (path === '/v2/' ? usual(path) : [404, { errors: [{ code: 'DENIED' }] }]), 'denied'],
    ['a failing store', (path) => (path.includes('/blobs/') ? [500] : usual(path)), 'HTTP 500'],
    ['no manifest', () => [200, {}], 'not the manifest'],
    ['a manifest with another digest', () => [200, { manifests: [{ digest: DIGEST }] }], 'not the manifest'],
    ['a loop', (path) => [302, '', { location: path }], 'redirects'],
  ])('%s is unknown', async (_, answer, reason) =>
    expect(await check(await serve(answer))).toMatchObject(unknown(reason)),
  );

  test('silence and plain HTTP name their ways out', async () => {
    expect(await check(await serve(() => undefined), { timeout: 200 })).toMatchObject(unknown('--timeout'));
    const { url } = await serve(usual, { isPlain: true });
    expect(await check({ url: url.replace('http://', '') })).toMatchObject(unknown('http://'));
  });

  test("a saved login is the named registry's, from the file or from its credential program", async () => {
    const auths = { 'https://a.example/v1/': { auth: btoa('ann:p:w') }, 'b.example': {} };
    const folder = folderWith({ 'config.json': JSON.stringify({ auths, credHelpers: { 'b.example': 'test' } }) });
    writeFileSync(
      join(folder, 'docker-credential-test'),
      '#!/bin/sh\nread -r host\necho "{\\"Username\\":\\"$host\\",\\"Secret\\":\\"s\\"}"',
      { mode: 0o755 },
    );
    const loginAt = (host) => savedLogin(parseRegistry(host), { DOCKER_CONFIG: folder, PATH: folder });
    expect(await Promise.all(['a.example/project', 'b.example', 'a.example:5000'].map(loginAt))).toEqual([
      { username: 'ann', password: 'p:w' },
      { username: 'b.example', password: 's' },
      undefined,
    ]);
  });
});

describe('plan', () => {
  const RKE2 = 'v1.30.5+rke2r1';
  const SETS = {
    core: 'rke2-runtime:v1.30.5-rke2r1 hardened-etcd:v3 mirrored-sig-storage-snapshot-controller:v6 something-new:v1',
    canal: 'hardened-calico:v3 hardened-flannel:v0',
    calico: 'mirrored-calico-operator:v1 mirrored-calico-node:v3',
    cilium: 'mirrored-cilium-cilium:v1 hardened-cni-plugins:v1',
    multus: 'hardened-multus-cni:v4 hardened-cni-plugins:v1',
    vsphere: 'mirrored-cloud-provider-vsphere:v1 mirrored-sig-storage-csi-attacher:v4',
  };
  const SOURCES = `rancher/rancher:v2.9.3 rancher
rancher/fleet:v0.10.4 fleet:104.1.0+up0.10.4
rancher/kubectl:v1.29.2 rancher-backup:104.0.2,rancher-provisioning-capi:104.0.0
rancher/backup-restore-operator:v5.0.2 rancher-backup:104.0.2
rancher/kube-api-auth:v0.2.2 system
rancher/hyperkube:v1.28.13-rancher1 system
rancher/rke2-runtime:v1.28.14-rke2r1 rke2All
rancher/system-agent-installer-rke2:v1.28.14-rke2r1 rke2All`;
  const textOf = (...sets) =>
    sets.flatMap((set) => SETS[set].split(' ').map((name) => `docker.io/rancher/${name}\n`)).join('');
  const all = parseImageList(textOf(...Object.keys(SETS)), 'rke2-images-all.linux-amd64.txt');
  const rancher = parseImageList(SOURCES, 'renamed.txt');
  const plan = (wanted, lists = [all, rancher]) =>
    planImages({ architecture: 'amd64', cni: ['canal'], extras: [], ...wanted }, lists);
  const namesFor = ({ images }, product) => images.filter(({ neededBy }) => neededBy === product).map(shortName);

  test.each([
    [['canal'], []],
    [['calico'], []],
    [['multus', 'cilium'], ['vsphere']],
    [[], []],
  ])('of the list of everything, %j with %j keeps its own sets', async (cni, extras) => {
    const own = parseImageList(textOf('core', ...cni, ...extras), '').images.map(shortName);
    expect(new Set(namesFor(await plan({ cni, extras }), 'rke2'))).toEqual(new Set(own));
  });

  test("Rancher's list is narrowed to what it runs, and what lists leave out is added", async () => {
    const planned = await plan({ certManager: 'v1.15.3' });
    expect(planned).toMatchObject({ rancher: 'v2.9.3', rke2: RKE2 });
    expect(namesFor(planned, 'rancher')).toEqual([
      'system-agent-installer-rke2',
      'rancher',
      'fleet',
      'kubectl',
      'kube-api-auth',
    ]);
    expect(planned.images.filter(({ isListed }) => !isListed).map(fullName)).toEqual([
      'docker.io/rancher/system-agent-installer-rke2:v1.30.5-rke2r1',
      ...['controller', 'webhook', 'cainjector', 'acmesolver', 'startupapicheck'].map(
        (part) => `quay.io/jetstack/cert-manager-${part}:v1.15.3`,
      ),
    ]);
    const plain = parseImageList(SOURCES.replace(/ .*/g, ''), 'rancher-images.txt');
    for (const wider of [await plan({ extras: ['rancher-backup'] }), await plan({}, [all, plain])])
      expect(namesFor(wider, 'rancher').filter((name) => /backup|hyperkube|runtime/.test(name))).toEqual([
        'backup-restore-operator',
      ]);
  });

  test('K3s has one list, and its own installer', async () => {
    const k3s = parseImageList('docker.io/rancher/local-path-provisioner:v0.0.30', 'k3s-images.txt');
    const { images } = await plan({ k3s: 'v1.30.5+k3s1' }, [k3s, all, rancher]);
    expect(images.slice(0, 2).map(({ written }) => written)).toEqual([
      k3s.images[0].written,
      'rancher/system-agent-installer-k3s:v1.30.5-k3s1',
    ]);
  });

  test.each([
    [{ rke2: 'v1.31.1+rke2r1' }, undefined, 'The lists are for rke2 v1.30.5+rke2r1'],
    [{ architecture: 'arm64' }, undefined, 'is not for arm64'],
    [{ extras: ['rancher-backp'] }, undefined, 'Did you mean'],
    [{}, [rancher], 'which Kubernetes'],
    [{ cni: ['flannel'] }, [parseImageList(textOf('core', 'canal'), 'a')], 'rke2-images-flannel.linux-amd64.txt'],
  ])('%j is refused', (wanted, lists, message) => expect(plan(wanted, lists)).rejects.toThrow(message));

  test('settings use the default registry for a host, and a rewrite for a prefix', async () => {
    const settings = async (registry, more = {}) => {
      const files = settingFiles(await plan({}), { address: parseRegistry(registry), ...more });
      return ['registries', 'rancher-values', 'cluster-settings'].map((name) => parse(files[`${name}.yaml`]));
    };
    const endpoint = ['http://r.example:5000'];
    expect(await settings(endpoint[0])).toMatchObject([
      { mirrors: { 'docker.io': { endpoint }, 'r.example:5000': { endpoint } } },
      { systemDefaultRegistry: 'r.example:5000', useBundledSystemChart: true },
      { spec: { rkeConfig: { machineSelectorConfig: [{ config: { 'system-default-registry': 'r.example:5000' } }] } } },
    ]);
    const [nodes, values, { spec }] = await settings('r.example/site', {
      username: 'puller',
      authority: authority.cert,
    });
    const [[pattern, replacement]] = Object.entries(nodes.mirrors['docker.io'].rewrite);
    expect('rancher/shell'.replace(new RegExp(pattern), replacement)).toBe('site/rancher/shell');
    expect(nodes.configs['r.example']).toEqual({
      auth: { username: 'puller', password: 'PASSWORD' },
      tls: { ca_file: '/etc/rancher/rke2/registry-ca.pem' },
    });
    expect([values.systemDefaultRegistry, spec.rkeConfig.machineSelectorConfig]).toEqual([undefined, undefined]);
    expect(atob(spec.rkeConfig.registries.configs['r.example'].caBundle)).toBe(authority.cert);
  });

  test('the files for skopeo and Hauler keep tags as text', () => {
    const files = copyFiles(
      ['rancher/pause:3.10', `quay.io/a/b@${DIGEST}`].map((name) => parseImage(name)),
      'missing',
    );
    expect(parse(files['missing-skopeo.yaml'])).toEqual({
      'docker.io': { images: { 'rancher/pause': ['3.10'] } },
      'quay.io': { images: { 'a/b': [DIGEST] } },
    });
    expect(parse(files['missing-hauler.yaml']).spec.images).toEqual([
      { name: 'docker.io/rancher/pause:3.10' },
      { name: `quay.io/a/b@${DIGEST}` },
    ]);
  });

  test('only what is lacking is downloaded, and only on request', async () => {
    const release = '/rancher/rke2/releases/download/v1.30.5%2Brke2r1/rke2-images-calico.linux-amd64.txt';
    const answers = { [release]: [302, '', { location: '/asset' }], '/asset': [200, textOf('calico')] };
    const { url, requests } = await serve((path) => answers[path] ?? [404], { isPlain: true });
    const cwd = folderWith({
      'rancher-images-sources.txt': SOURCES,
      'rke2-images-core.linux-amd64.txt': textOf('core'),
    });
    const run = (...flags) =>
      promisify(execFile)(process.execPath, [KUBEVET, 'airgap', 'plan', '--images', '.', ...flags], { cwd, env: {} });
    await expect(run('--cni', 'calico', '--mirror', url)).rejects.toThrow('Add --download');
    expect(requests).toEqual([]);
    const { stdout } = await run(
      '--cni',
      'calico',
      '--download',
      '--mirror',
      url,
      '--registry',
      'r.example',
      '--write',
      'out',
      '--lang',
      'zh',
    );
    expect(requests.map((request) => request.url)).toEqual([release, '/asset']);
    expect(stdout).toContain('集群管理');
    expect(readFileSync(join(cwd, 'out/images.txt'), 'utf8')).toContain('\nrancher/mirrored-calico-node:v3\n');
    await expect(run('--cni', 'cilium', '--download', '--mirror', url)).rejects.toThrow('HTTP 404');
  });
});

test.each([
  ['', 'airgap plan'],
  ['--lang zh check', '请指定镜像仓库和镜像列表'],
  ['check', '--registry registry.example.com --images'],
  ['check --registry https://me:hidden@r.example --images x', 'must not hold a password'],
  ['check --registry r.example --images gone.txt', 'no such file'],
  ['check --registry r.example --images x --username me', 'a password'],
  ['plan --rke2 1.30', 'such as v1.30.5+rke2r1'],
  ['plan --rke2 1.30.5-rke2r1', 'rke2-images-core.linux-amd64.txt'],
])('airgap %s says what to do', (args, message) => {
  const result = kubevet(['airgap', ...args.split(' ').filter(Boolean)]);
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
