// Debian's docker-registry, over one store of images: open, with basic auth, and with tokens.
import { spawn } from 'node:child_process';
import { createHash, randomUUID, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import { issue } from '../test/support/certificates.js';
import { until } from './lab.js';

export const [USER, PASSWORD] = ['puller', 's3cret:pull'];
const BCRYPT_OF_PASSWORD = '$2b$04$abcdefghijklmnopqrstuuwQEiX/VEUTf5sez2VRlMNgl0KDb7.Vy';
const OCI = 'application/vnd.oci.image';

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Grants our user every repository but those below `closed/`, and anyone else nothing. */
function tokenService(serving, signer) {
  return createServer({ cert: serving.cert, key: serving.key }, ({ url, headers: { authorization } }, response) => {
    if (authorization && authorization !== `Basic ${btoa(`${USER}:${PASSWORD}`)}`) return response.writeHead(401).end();
    const query = new URL(url, 'https://token.invalid').searchParams;
    const [type, name] = query.get('scope')?.split(':') ?? [];
    const access = authorization && name && !name.startsWith('closed/') ? [{ type, name, actions: ['pull'] }] : [];
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: 'test',
      sub: USER,
      aud: query.get('service'),
      nbf: now - 5,
      iat: now,
      exp: now + 300,
      jti: randomUUID(),
      access,
    };
    const head = { typ: 'JWT', alg: 'ES256', x5c: [new X509Certificate(signer.cert).raw.toString('base64')] };
    const body = `${encoded(head)}.${encoded(claims)}`;
    const signature = sign('sha256', Buffer.from(body), { key: signer.key, dsaEncoding: 'ieee-p1363' });
    response.end(JSON.stringify({ token: `${body}.${signature.toString('base64url')}` }));
  });
}

export async function startRegistries() {
  const dir = mkdtempSync(join(tmpdir(), 'kubevet-registry-'));
  const file = (name, content) => {
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  };
  const authority = await issue('registry-ca');
  const serving = await issue('registry', { by: authority, names: ['127.0.0.1'] });
  const tls = { certificate: file('cert.pem', serving.cert), key: file('key.pem', serving.key) };
  const caFile = file('ca.pem', authority.cert);
  const tokens = tokenService(serving, authority);
  const realm = `https://127.0.0.1:${await portOf(tokens)}/token`;
  const children = [];
  const start = async (auth) => {
    const probe = createTcpServer();
    const port = await portOf(probe);
    await once(probe.close(), 'close');
    const storage = { filesystem: { rootdirectory: join(dir, 'store') }, delete: { enabled: true } };
    const config = { version: '0.1', storage, http: { addr: `127.0.0.1:${port}`, ...(auth && { tls }) }, auth };
    children.push(spawn('docker-registry', ['serve', file(`${port}.yaml`, stringify(config))], { stdio: 'ignore' }));
    const knock = () =>
      new Promise((done, fail) =>
        connect(port, '127.0.0.1', function () {
          this.destroy();
          done(true);
        }).on('error', fail),
      );
    await until(knock, { seconds: 30, every: 0.1 });
    return `${auth ? 'https' : 'http'}://127.0.0.1:${port}`;
  };
  return {
    dir,
    file,
    caFile,
    open: await start(),
    basic: await start({ htpasswd: { realm: 'test', path: file('htpasswd', `${USER}:${BCRYPT_OF_PASSWORD}\n`) } }),
    token: await start({ token: { realm, service: 'registry', issuer: 'test', rootcertbundle: caFile } }),
    stop() {
      for (const child of children) child.kill();
      tokens.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

async function send(method, url, body, type = 'application/octet-stream') {
  const answer = await fetch(url, { method, body, headers: { 'content-type': type } });
  if (!answer.ok) throw new Error(`${method} ${url}: ${await answer.text()}`);
  return answer;
}

/** Pushes one manifest for an architecture, or an index for an array of them. Gives its digest and its children's. */
export async function push(registry, name, architectures) {
  const [repository, tag] = name.split(':');
  const base = `${registry}/v2/${repository}`;
  const described = (mediaType, bytes) => ({ mediaType, size: bytes.length, digest: digestOf(bytes) });
  const blob = async (mediaType, bytes) => {
    const { headers } = await send('POST', `${base}/blobs/uploads/`);
    await send('PUT', `${headers.get('location')}&digest=${digestOf(bytes)}`, bytes);
    return described(mediaType, bytes);
  };
  const manifest = async (mediaType, content, reference) => {
    const json = JSON.stringify({ schemaVersion: 2, mediaType, ...content });
    await send('PUT', `${base}/manifests/${reference ?? digestOf(json)}`, json, mediaType);
    return described(mediaType, json);
  };
  const image = async (architecture, reference) => {
    const [platform, layer] = [{ os: 'linux', architecture }, Buffer.alloc(1024)];
    const rootfs = { type: 'layers', diff_ids: [digestOf(layer)] };
    const config = await blob(`${OCI}.config.v1+json`, JSON.stringify({ ...platform, rootfs }));
    const layers = [await blob(`${OCI}.layer.v1.tar+gzip`, gzipSync(layer))];
    return { ...(await manifest(`${OCI}.manifest.v1+json`, { config, layers }, reference)), platform };
  };
  if (!Array.isArray(architectures)) return image(architectures, tag);
  const manifests = [];
  for (const architecture of architectures) manifests.push(await image(architecture));
  return { ...(await manifest(`${OCI}.index.v1+json`, { manifests }, tag)), manifests };
}
