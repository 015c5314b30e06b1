// The ways to a Service, on written objects. The lab breaks the same hops for real in e2e/cluster-workloads.test.ts.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnose } from '../../src/apps/diagnose/files.js';
import { why } from '../../src/apps/why/why.js';
import { issue } from '../support/certificates.js';
import { folderWith, kubevet } from '../support/command.js';
import { CRASHING, node, object, pod, SHOP } from '../support/objects.js';
import { app, dumpOf, ingress, policy, service } from '../support/services.js';

const WEB = [app('web'), service('web')];
const inSystem = (one) => ({ ...one, metadata: { ...one.metadata, namespace: 'kube-system' } });
const dns = (container) =>
  [
    pod('coredns', container, { metadata: { labels: { 'k8s-app': 'kube-dns' } } }),
    service('kube-dns', { selector: { 'k8s-app': 'kube-dns' }, ports: [{ port: 53, protocol: 'UDP' }] }),
  ].map(inSystem);
const proxy = (container) => inSystem(pod('kube-proxy-x2k8p', container));
const inputsOf = (objects) => [{ name: 'dump.json', bytes: Buffer.from(dumpOf([SHOP, node('node-a'), objects])) }];

async function hops(target, objects, options = {}) {
  const { report } = await why(target, { inputs: inputsOf(objects), ...options });
  return Object.fromEntries(report.path.map(({ hop, status, reason }) => [hop, `${status}: ${reason}`]));
}
const brokenIn = (path) => Object.keys(path).filter((hop) => path[hop].startsWith('broken'));

test.each(['web', 'svc/web', 'web.shop:80', 'http://user:pw@web.shop.svc.cluster.local./a?b', '10.43.0.7:80'])(
  '%s is ok at every hop that objects can show',
  async (target) => {
    const path = await hops(target, [WEB, dns(), proxy(), app('api'), policy({ ingress: [{}] })], { from: 'pod/api' });
    expect(Object.keys(path).filter((hop) => !path[hop].startsWith('ok'))).toEqual(['listener']);
  },
);

test.each([
  ['dns', 'has no ready pod', [WEB, dns(CRASHING)]],
  ['endpoints', 'app=webb', [app('web'), service('web', { selector: { app: 'webb' } })]],
  ['port', '81/TCP', [app('web'), service('web', { ports: [{ port: 80, targetPort: 81 }] })]],
  ['network-policy', 'shop/only', [WEB, policy({})]],
  ['kube-proxy', 'kube-proxy-x2k8p', [WEB, proxy(CRASHING)]],
])('%s is the one hop that is broken, and says %s', async (hop, words, objects) => {
  const path = await hops('web.shop', objects);
  expect([brokenIn(path), path[hop]]).toEqual([[hop], expect.stringContaining(words)]);
});

test('the overlay is broken only for a connection that may cross nodes', async () => {
  const log = { name: 'test.log', bytes: Buffer.from('FAIL: overlaytest-x2k8p on node-a cannot reach node-b\n') };
  const objects = [WEB, node('node-b'), app('near'), app('far', {}, { nodeName: 'node-b' })];
  const overlayFrom = async (from) => (await hops('web', [], { from, inputs: [...inputsOf(objects), log] })).overlay;
  expect([await overlayFrom('pod/far'), await overlayFrom('pod/near')]).toEqual([
    expect.stringMatching(/^broken/),
    expect.stringMatching(/^ok/),
  ]);
});

test("a short name is looked up in the client's namespace", async () => {
  expect((await hops('web', [WEB, dns()], { from: 'pod/coredns' })).dns).toContain('There is web.shop');
});

test('a policy is judged for the client that is named, and is then a finding', async () => {
  const only = policy({ ingress: [{ from: [{ podSelector: { matchLabels: { app: 'api' } } }] }] });
  const objects = [WEB, app('api'), app('cron'), only];
  const statusFrom = async (from) => (await hops('web', objects, { from }))['network-policy'].split(':')[0];
  expect(await Promise.all([undefined, 'pod/api', 'po/shop/cron'].map(statusFrom))).toEqual([
    'unknown',
    'ok',
    'broken',
  ]);
  const { report } = await why('web', { inputs: inputsOf(objects), from: 'pod/cron' });
  expect(report.findings.map(({ id }) => id)).toEqual(['network/policy-blocks']);
});

describe('through an Ingress', () => {
  const routes = { '/': 'web', '/cart': 'cart' };

  test('the longest path that fits is taken, by whole segments', async () => {
    const objects = [WEB, ingress(routes)];
    expect(brokenIn(await hops('https://shop.example.com/cartoon', objects))).toEqual([]);
    expect(brokenIn(await hops('https://shop.example.com/cart/1', objects))).toEqual(['service']);
    // The Ingresses of other namespaces are not in this dump.
    expect((await hops('other.example.com', objects)).ingress).toMatch(/^unknown/);
  });

  test.each([
    [-2, ['ingress'], ['tls/certificate-expired']],
    [5, [], []],
  ])('a certificate that ends in %i days', async (to, broken, ids) => {
    const { cert, key } = await issue('shop.example.com', { from: -90, to });
    const data = { 'tls.crt': btoa(cert), 'tls.key': btoa(key) };
    const secrets = [object('Secret', 'site', { data }), object('Secret', 'unused', { data })];
    const objects = [WEB, secrets, ingress({ '/': 'web' }, { tls: [{ secretName: 'site' }] })];
    expect(brokenIn(await hops('https://shop.example.com', objects))).toEqual(broken);
    expect(brokenIn(await hops('http://shop.example.com', objects))).toEqual([]);
    const report = await diagnose(inputsOf(objects));
    expect(report.findings.map(({ id, subjectCount }) => [id, subjectCount])).toEqual(ids.map((id) => [id, 1]));
    for (const value of Object.values(data)) expect(JSON.stringify(report)).not.toContain(value.slice(60, 100));
  });
});

test('the command reads a paste, in either language, and says what it cannot know', () => {
  const input = `Name:              web
Namespace:         shop
Selector:          app=web
Type:              ClusterIP
IP:                10.43.0.7
Port:              <unset>  80/TCP
TargetPort:        8080/TCP
Endpoints:         <none>
Session Affinity:  None
Events:            <none>
`;
  const run = (...args) => kubevet(['why', ...args, '--in', '-'], { input });
  expect(run('web')).toMatchObject({ status: 1, stdout: expect.stringContaining('The way is broken at: endpoints') });
  expect(run('web', '--lang', 'zh', '-o', 'markdown').stdout).toContain('不通的环节：endpoint');
  expect(run('cart')).toMatchObject({ status: 2, stdout: expect.stringContaining('not in what was read') });
  expect(run('pod/web')).toMatchObject({ status: 2, stderr: expect.stringContaining('not a Service') });
  expect(run('web', '--from', 'pod/api')).toMatchObject({ status: 2, stderr: expect.stringContaining('no Pod "api"') });
});

test('files are narrowed to an object and what it depends on, and so are their logs', () => {
  const logOf = (name) => [
    `var/log/pods/shop_${name}_00000000-0000-0000-0000-000000000000/app/0.log`,
    `2025-03-02T08:15:11Z stderr F ERROR ${name} has lost its way\n`,
  ];
  const folder = folderWith({
    'dump.json': dumpOf([SHOP, node('node-a'), pod('web', CRASHING), pod('other', CRASHING)]),
    ...Object.fromEntries(['web', 'other'].map(logOf)),
  });
  const { findings, unexplained } = JSON.parse(kubevet([folder, '--object', 'po/web', '-o', 'json']).stdout);
  expect(findings.map(({ key }) => key)).toEqual(['workload/crash-loop:Pod/shop/web']);
  expect(JSON.stringify(unexplained)).not.toContain('other');
  expect(kubevet([join(folder, 'dump.json'), '--object', 'pod/wbe'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean web?'),
  });
});

test('a pasted log is compared with the policies, as a fetched one is', async () => {
  const client = app('api', {}, { state: CRASHING, ip: '10.42.0.8' });
  const ids = async (command) => {
    const paste = `$ kubectl ${command}\ndial tcp 10.43.0.7:80: i/o timeout\n`;
    const { findings } = await diagnose([
      ...inputsOf([WEB, client, policy({})]),
      { name: 'paste', bytes: Buffer.from(paste) },
    ]);
    return findings.map(({ id }) => id);
  };
  expect((await ids('-n shop logs -f --tail 20 api -c app'))[0]).toBe('network/policy-blocks');
  expect((await ids('logs pod/api'))[0]).toBe('network/policy-blocks');
  expect(await ids('-n lab logs api')).not.toContain('network/policy-blocks');
});
