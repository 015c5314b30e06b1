import { expect, test } from 'vitest';
import { redacted } from '../../src/apps/collect/redact-stream.js';
import { ContextKeeper } from '../../src/engine/describe/context.js';
import { diagnose, diagnoseText, renderMarkdown, renderTerminal } from '../../src/index.js';
import { plainArguments } from '../../src/text/masking/plain-arguments.js';
import { mask } from '../../src/text/masking/redact.js';
import { SECRET_FORMS } from '../support/secret-forms.js';

const RANCHER_TOKEN = 'bcdfghjklmnpqrstvwxz2456789'.repeat(2);
const PLANTED = [
  ['--token %', RANCHER_TOKEN],
  ['joined with %', RANCHER_TOKEN],
  ['https://rancher.example.com/v3/import/%_c-m-4kq8w2zt.yaml', 'planted0token0value0'],
  [`K10${'ab'.repeat(32)}::server:%`, 'plantedpass'],
  ['kubeadm join --token %', 'abc123.0123456789abcdef'],
  ['token-x7k2p:%', 'planted0planted0planted0'],
  ['Authorization: Bearer %', 'pl4nted.value'],
  ['%', 'eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJwbGFudGVkIn0.c2ln'],
  ['postgres://kine:%@db:5432/kine', 'pl@nted!'],
  ['CATTLE_TOKEN=%', 'plantedvalue'],
  ['{"password":"%"}', 'planted pass phrase'],
  ['{\\"secretAccessKey\\":\\"%\\"}', 'Planted/Key+9'],
  ['password: %', 'hunter'],
  ['client-key-data: %', 'LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVk='],
  ['-----BEGIN EC PRIVATE KEY----- % -----END EC PRIVATE KEY-----', 'MHcCAQEEIPlanted'],
  ['Bootstrap Password: %', 'planted'],
  ['curl -u admin:% registry', 'planted'],
  ['blob?X-Amz-Signature=%&a=b', 'planted'],
];

test.each(PLANTED)('%s is masked in evidence, in facts and among unexplained errors', (form, secret) => {
  const text = form.replace('%', secret);
  const report = diagnoseText(
    [
      `E0302 08:00:00.000000 1 a.go:1] admission webhook "gate.example.com" denied the request: ${text}`,
      `E0302 08:00:01.000000 1 a.go:1] the ledger refused ${text}`,
    ].join('\n'),
  );
  expect(report).toMatchObject({ findings: [{ id: 'api/webhook-denied' }], unexplained: [{}] });
  for (const output of [JSON.stringify(report), renderTerminal(report, { width: 400 }), renderMarkdown(report)])
    expect(output).not.toContain(secret);
});

test('colour codes and entities do not hide a secret from the mask', () => {
  const line = 'Error: database space exceeded; to\x1b[31mken&#61;&quot;plantedvalue&quot;';
  expect(JSON.stringify(diagnoseText(line))).not.toContain('plantedvalue');
});

test.each([
  'failed to fetch token: unexpected status',
  'MountVolume.SetUp failed: secret "db-password" not found',
  'Couldn\'t get secret secret="shop/tls"',
  `--ca-checksum ${'0123456789abcdef'.repeat(4)}`,
  `pulled nginx@sha256:${'9f8e7d6c5b4a3928'.repeat(4)} for containerd://${'0a1b2c3d4e5f6978'.repeat(4)}`,
  'pod="shop/web-7d9f8b6c5d-x7k2p" podUID=0f6c1c1e-3b1d-4c57-9a55-7f2f3c1d9e42',
  'flannel.alpha.coreos.com/backend-data: {"VNI":1,"VtepMAC":"9e:19:95:44:a0:9c"}',
  '{"status":"success","data":{"resultType":"streams","result":[]}}',
  'invalid bearer token, service account token has expired',
  'FATAL: password authentication failed for user "app"',
  'kube-controller-manager.service and policy.networking.k8s.io',
])('%s is no secret', (text) => {
  expect(mask(text)).toBe(text);
});

const DENIED = 'E0302 08:00:00.000000 1 a.go:1] admission webhook "gate.example.com" denied the request:';
const VALUES = ['Zq8vK2mXw9Lp4Rt7Yb3N', 'Tr0ub4dor9', 'sunflower', '9f8e7d6c5b4a39281706f5e4d3c2b1a0'];

test.each(SECRET_FORMS)('%j loses its secret, alone and next to evidence', async (form) => {
  for (const secret of VALUES) {
    const text = form.replace('§', secret);
    expect(mask(text)).not.toContain(secret);
    expect(mask(text).split('\n')).toHaveLength(form.split('\n').length);
    const keeper = new ContextKeeper();
    const bytes = Buffer.from(`${text}\n${DENIED} no\n${text}\n`);
    const report = keeper.around(await diagnose([{ name: 'paste', bytes }], { onScanned: keeper.note }));
    expect(report.findings[0].evidence[0]).toHaveProperty('context.before');
    expect(JSON.stringify(report)).not.toContain(secret);
  }
});

test.each([
  `kubectl apply -f https://rancher.example.com/v3/import/${RANCHER_TOKEN}_c-m-4kq8w2zt.yaml`,
  `k3s agent joins by K10${'ab'.repeat(32)}::server:${RANCHER_TOKEN.slice(0, 32)}`,
])('%s loses its token when wrapped, and sent line by line', async (text) => {
  async function* typed() {
    // The first bytes are read at once, to tell the encoding.
    yield Buffer.from('filler\n'.repeat(1000));
    for (const line of text.match(/.{1,80}/g)) yield Buffer.from(`${line}\n`);
  }
  let output = '';
  for await (const piece of redacted(typed())) output += piece;
  expect(output).toContain('[masked]');
  for (const part of RANCHER_TOKEN.match(/.{6}/g)) expect(output).not.toContain(part);
});

test.each([
  'Xk2,9sTab',
  'Xk2;9sTab',
  'Xk2&9sTab',
  '-Xk29sTab',
  '(Xk29sTab',
  '<Xk29sTab>x',
  'Xk29sTab:',
  '/Xk29sTab+q=',
])('no sign in %s ends it, or makes it pass for something else', (secret) => {
  for (const form of ['--token §', 'password=§ user=x', 'password: §', 'mysql -p§', 'postgres://u:§@db/shop'])
    expect(mask(form.replace('§', secret))).not.toContain('9sTab');
});

test('of a command only what is known to be plain is kept, and a change still shows', () => {
  const kept = (secret) => plainArguments(['/bin/app', '--port=8080', '--db', 'db:5432', '-x', secret]);
  expect(kept('sunflower').slice(0, -1)).toEqual(['/bin/app', '--port=8080', '--db', 'db:5432', '-x']);
  expect(kept('sunflower').at(-1)).toMatch(/^\[masked\] #\w+$/);
  expect(kept('sunflower')).not.toEqual(kept('moonflower'));
  expect(plainArguments(kept('sunflower'))).toEqual(kept('sunflower'));
});
