import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { cleansed } from '../../src/apps/collect/cleanse.js';
import { diagnose, diagnoseNode } from '../../src/index.js';
import { slim } from '../../src/model/objects/slim.js';
import { renderForForum, withoutNames } from '../../src/report/forum.js';
import { shortened } from '../../src/text/masking/cut.js';
import { Pseudonyms } from '../../src/text/masking/pseudonyms.js';
import { mask } from '../../src/text/masking/redact.js';
import { folderWith, kubevet } from '../support/command.js';
import { authority, LAYOUTS, nodeWithReservations, SECRET } from '../support/node-trees.js';
import { SECRET_FORMS } from '../support/secret-forms.js';

test.each([
  'data:\n  tls.key: %\n  file: |\n    a: %\nkind: Secret',
  '{\n  "data": {\n    "url": "%"\n  }\n}',
  'annotation: {"data":{"a":"%"},"kind":"Secret"}',
  '- name: DB_PASS\n  value: %',
  '{"name":"API_KEY","value":"%"}',
  'token: |\n  %\nnext: 1',
  'agent-token: %',
  'password: two % words',
  'args:\n- --token\n- %',
  'k3s agent --token \\\n  %',
])('%j is masked, and keeps its lines', (form) => {
  const masked = mask(form.replaceAll('%', 'planted'));
  expect(masked).not.toContain('planted');
  expect(masked.split('\n')).toHaveLength(form.split('\n').length);
});

test.each(['', '    ', 'Mar  2 08:00:00 a b[1]: '])(
  'a key whose lines start with %j is masked, and no more',
  (lead) => {
    const lines = authority.key.trim().split('\n');
    const masked = mask(`${lines.map((line) => lead + line).join('\n')}\nthe end`);
    for (const line of lines.slice(1, -1)) expect(masked).not.toContain(line);
    expect(masked).toMatch(/END PRIVATE KEY-----\nthe end$/);
  },
);

const TEXT = '证书 token=plantedvalue\r\n\tsecretName: web-tls\r\nlast';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['GBK', Buffer.concat([Buffer.from('d6a4cae9', 'hex'), Buffer.from(TEXT.slice(2))])],
  ['gzip', gzipSync(TEXT)],
  ['colour', Buffer.from(TEXT.replace('ken', '\x1b[31mken'))],
])('redact reads %s', (_, input) => {
  expect(kubevet(['redact'], { input })).toEqual({
    status: 0,
    stdout: TEXT.replace('plantedvalue', '[masked]'),
    stderr: '',
  });
});

test('hosts are replaced consistently, also before the line that names them', () => {
  const text =
    'etcd-db7 10.1.2.3:6443 git.acme.cn\nnode="db7" 10.1.2.9 10.1.2.3 127.0.0.1 docker.io kubelet.go fd00::1 zeus\n';
  const { stdout } = kubevet(['redact', join(folderWith({ a: text }), 'a'), '--hide-name', 'zeus']);
  expect(stdout).toBe(
    'etcd-host-2 240.0.1.3:6443 name-1.example\nnode="host-2" 240.0.1.9 240.0.1.3 127.0.0.1 docker.io kubelet.go 2001:db8::0:1 host-1\n',
  );
});

test('words that only stand where a name could are left alone', () => {
  const input =
    'hostname=unknown /etc/rancher/node/password node-role.kubernetes.io/etcd v1.2.3.4 net.ipv4.ip_forward\n';
  expect(kubevet(['redact', '--hide-hosts'], { input }).stdout).toBe(input);
});

test('redact refuses what is not text, and what is not there', () => {
  expect(kubevet(['redact'], { input: 'PK\x03\x04' })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('Unpack'),
  });
  expect(kubevet(['redact', 'none.log'])).toMatchObject({ status: 2, stderr: expect.stringContaining('no such file') });
});

test('a bundle is private, gives the findings of its node, packed or not, and replaces nothing unasked', async () => {
  const root = nodeWithReservations('rke2', 29, {
    [LAYOUTS.rke2.log]: `token=${SECRET}\n${authority.key}etcdserver: mvcc: database space exceeded\n`,
  });
  const folder = folderWith();
  const file = join(folder, 'b.tar.gz');
  const collect = (...flags) => kubevet(['collect', '--root', root, '-f', file, ...flags]);
  const content = () => gunzipSync(readFileSync(file)).toString();
  expect(collect().status).toBe(0);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const secret of [SECRET, authority.key.split('\n')[1]]) expect(content()).not.toContain(secret);
  const { findings } = await diagnoseNode({ root });
  expect(findings).toHaveLength(2);
  expect((await diagnose([file])).findings).toEqual(findings);
  expect(collect()).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readdirSync(folder)).toEqual(['b.tar.gz']);
  execFileSync('tar', ['-xf', file, '-C', folder]);
  expect((await diagnose([join(folder, 'kubevet')])).findings).toEqual(findings);

  expect(collect('--force', '--hide-hosts').status).toBe(0);
  expect(content()).not.toMatch(/worker-1|192\.0\.2\.|10\.42\./);
  expect((await diagnose([file])).findings.map(({ key }) => key)).toEqual(findings.map(({ key }) => key));
});

test.each([
  ['{"kubevetBundle":2}\n', 'newer kubevet'],
  ['{"kubevetBundle":1}\n{"type":"host","host":{}}\n', 'line 2'],
  ['{"kubevetBundle":1}\n{"type":"obj', 'line 2'],
])('the part %j is refused', (input, reason) => {
  expect(kubevet([], { input })).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});

test('a bundle of format 1 is still read', async () => {
  const { findings, skipped, node, cluster } = await diagnose(['test/fixtures/formats/bundle-v1.tar']);
  expect(findings[0]).toMatchObject({
    id: 'network/ip-range-exhausted',
    confidence: 'confirmed',
    facts: { leaked: '252' },
  });
  expect({ skipped, node, cluster }).toMatchObject({
    skipped: [],
    node: { complete: true },
    cluster: { complete: true },
  });
});

test.each([
  { metadata: { name: 'custom-1', labels: { 'rke.cattle.io/node-name': 'ledger-db' } } },
  { metadata: { name: 'custom-1' }, status: { nodeRef: { name: 'ledger-db' } } },
  { metadata: { name: 'custom-1' }, status: { addresses: [{ type: 'Hostname', address: 'ledger-db' }] } },
])("a machine's host name is hidden wherever Rancher keeps it: %j", (machine) => {
  const object = { apiVersion: 'cluster.x-k8s.io/v1beta1', kind: 'Machine', ...machine };
  const shared = JSON.stringify([...cleansed([{ type: 'object', object }], new Pseudonyms())]);
  expect(shared).toContain('host-1');
  expect(shared).not.toContain('ledger-db');
});

test.each([
  'The connection to the server %:6443 was refused',
  'dial tcp: lookup % on 10.0.0.2:53: no such host',
  'Failed to bring up hosts [cp-a,%]',
  '8e9e05c52164694d, started, %, https://10.0.0.1:2380, https://10.0.0.1:2379, false',
  '| 8e9e05c52164694d | started | % | https://10.0.0.1:2380 |',
  '--initial-cluster=%=https://10.0.0.1:2380',
  'Failed to pull image "registry.%.zone/shop/web:2"',
  'curl: (6) Could not resolve host: %',
  '10.0.0.7  %',
  'mount -t nfs %.prod:/export /mnt',
])('%j gives its host away', (form) => {
  const [pseudonyms, text] = [new Pseudonyms(), form.replace('%', 'ledger')];
  pseudonyms.learn(text);
  expect(pseudonyms.replace(text)).not.toContain('ledger');
});

test('a name is replaced in a pipe long before the line that gives it away', () => {
  const input = `ledger is slow\n${'filler\n'.repeat(50_000)}node="ledger"\n`;
  expect(kubevet(['redact', '--hide-hosts'], { input }).stdout).toMatch(/^host-1 is slow\n/);
});

test('a post names no host of the whole input, no file, and none of the names that its author lists', async () => {
  const bytes = Buffer.from('Error: ledger and acme_corp saw etcdserver: mvcc: database space exceeded\n');
  const report = await diagnose([{ name: 'attic/kubelet.log', bytes }]);
  const post = renderForForum(report, { hideHosts: true, hosts: ['ledger'], files: ['attic/kubelet.log'] });
  expect(post).toContain('file-1/kubelet.log');
  expect(withoutNames(post, ['', 'ACME_corp'])).toContain('host-1 and hidden-1 saw');
  expect(withoutNames('acme\\_corp, 某公司, a.b and axb', ['acme_corp', '某公司', 'a.b'])).toBe(
    'hidden-1, hidden-2, hidden-3 and axb',
  );
});

test('a cut leaves no part of an address', () => {
  expect(shortened('cannot reach 10.20.30.40:6443', 21)).toBe('cannot reach…');
});

test('no form of secret in a log reaches a bundle', () => {
  const log = `${SECRET_FORMS.join('\n').replaceAll('§', 'sunflower')}\nthe last line\n`;
  const file = join(folderWith(), 'b.tar.gz');
  kubevet(['collect', '--root', nodeWithReservations('rke2', 29, { [LAYOUTS.rke2.log]: log }), '-f', file]);
  const content = gunzipSync(readFileSync(file)).toString();
  expect(content).toContain('the last line');
  expect(content.split('\n').filter((line) => line.includes('sunflower'))).toEqual([]);
});

test("no form of secret in a container's command, arguments or variables is kept", () => {
  const forms = SECRET_FORMS.map((form) => form.replace('§', 'sunflower'));
  const containers = forms.flatMap((form) => [
    { name: 'a', command: ['sh', '-c', form], env: [{ name: 'A', value: form }] },
    { name: 'b', args: form.split(' ') },
  ]);
  const kept = slim({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec: { containers } }).spec.containers;
  expect(kept).toHaveLength(containers.length);
  expect(kept.map((one) => JSON.stringify(one)).filter((one) => one.includes('sunflower'))).toEqual([]);
});
