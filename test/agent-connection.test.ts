import { execFile } from 'node:child_process';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { authority, listening, serving } from './support/api-server.js';
import { issue } from './support/certificates.js';
import { folderWith, KUBEVET } from './support/command.js';

async function ask({ leaf = serving, pong = 'pong', env = {} }) {
  const seen = [];
  const port = await listening(
    createServer({ cert: leaf.cert, key: leaf.key }, ({ url, headers }, response) => {
      seen.push({ url, headers });
      response.end(url === '/ping' ? pong : JSON.stringify({ value: authority.cert.trim() }));
    }),
  );
  const containers = [
    { env: Object.entries({ CATTLE_TOKEN: 'private', ...env }).map(([name, value]) => ({ name, value })) },
  ];
  const api = await listening(
    createServer({ cert: serving.cert, key: serving.key }, (_, response) =>
      response.end(JSON.stringify({ spec: { template: { spec: { containers } } } })),
    ),
  );
  const config = JSON.stringify({
    'current-context': 'a',
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    clusters: [
      {
        name: 'a',
        cluster: { server: `https://127.0.0.1:${api}`, 'certificate-authority-data': btoa(authority.cert) },
      },
    ],
    users: [{ name: 'a', user: { token: 'private' } }],
  });
  const scope = Object.keys(env).length ? ['--kubeconfig', join(folderWith({ config }), 'config')] : ['--no-cluster'];
  const args = [KUBEVET, 'agent', `https://127.0.0.1:${port}/v3/import/private.yaml`, '-o', 'json', ...scope];
  const text = await new Promise((resolve) =>
    execFile(process.execPath, args, (_, out, errors) => resolve(out || errors)),
  );
  return { ...JSON.parse(text), seen };
}

test.each([
  ['certificate', undefined, {}],
  // No agent could reach a loopback address either.
  ['ping', 'rancher/server-url-invalid', { pong: 'welcome' }],
  ['ca', 'rancher/agent-ca-checksum-mismatch', { env: { CATTLE_CA_CHECKSUM: 'ab12' } }],
  ['ca', 'rancher/agent-ca-missing', { env: { STRICT_VERIFY: 'true' } }],
  ['certificate', 'tls/unknown-authority', { env: { STRICT_VERIFY: 'false' } }],
  ['certificate', 'tls/name-mismatch', { leaf: await issue('r', { by: authority, names: ['other.test'] }) }],
  [
    'certificate',
    'tls/certificate-expired',
    { leaf: await issue('r', { by: authority, names: ['127.0.0.1'], from: -9, to: -2 }) },
  ],
])('ends at %s with %s, and sends Rancher no token', async (step, id, setup) => {
  const { connection, findings, seen } = await ask(setup);
  expect(connection.at(-1)).toMatchObject({ step, ok: !id });
  expect(findings[0]?.id).toBe(id);
  expect(seen.length).toBeGreaterThan(0);
  expect(JSON.stringify(seen)).not.toMatch(/private|authorization|tunnel/i);
});
