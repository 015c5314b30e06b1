// Runs on the lab's node, and stands in for Rancher, which cannot: it lists clusters at /v3/clusters, and passes
// /k8s/clusters/ID on to the lab's real API server.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:https';
import { parse, stringify } from 'yaml';

const TOKEN = 'kubeconfig-u-x7k2p:bcdfghjklmnpqrstvwxz24567';
const admin = parse(readFileSync('/etc/kubernetes/admin.conf', 'utf8'));
const [{ cluster }] = admin.clusters;
const [{ user }] = admin.users;
const pem = (data) => Buffer.from(data, 'base64');
const agent = new Agent({
  keepAlive: true,
  ca: pem(cluster['certificate-authority-data']),
  cert: pem(user['client-certificate-data']),
  key: pem(user['client-key-data']),
});

async function ask(path, accept, as) {
  const headers = { accept, ...(as && { 'impersonate-user': as }) };
  const [answer] = await once(request(cluster.server + path, { agent, headers }).end(), 'response');
  return { status: answer.statusCode, body: Buffer.concat(await answer.toArray()) };
}

function page(clusters, { searchParams }) {
  const from = Number(searchParams.get('marker'));
  const to = from + 40;
  const data = clusters.slice(from, to).map(({ id, name, message }) => ({
    id,
    name,
    state: message ? 'unavailable' : 'active',
    transitioningMessage: message ?? '',
  }));
  const next = to < clusters.length ? `https://rancher.invalid/v3/clusters?limit=40&marker=${to}` : undefined;
  return JSON.stringify({ type: 'collection', data, pagination: { next } });
}

/**
 * Writes a kubeconfig like one downloaded from Rancher. A cluster has an `id` and a `name`, and may have `as`, the
 * user to act as; `message`, Rancher's complaint; and `hangs`, a pattern of the paths that get no answer. With
 * `remembers`, the API server is asked each question once.
 */
export async function startRancher(clusters, kubeconfig, { remembers = false } = {}) {
  const answers = new Map();
  const [cert, key] = ['crt', 'key'].map((end) => readFileSync(`/etc/kubernetes/pki/apiserver.${end}`));
  const server = createServer({ cert, key }, async ({ url, headers }, response) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end('must authenticate');
    const [, id, path] = /^\/k8s\/clusters\/([^/]+)(.*)/.exec(url) ?? [];
    if (!id) return response.end(page(clusters, new URL(url, 'https://rancher.invalid')));
    const { hangs, as } = clusters.find((one) => one.id === id);
    if (hangs && new RegExp(hangs).test(path)) return;
    if (!remembers || !answers.has(path)) answers.set(path, ask(path, headers.accept, as));
    const { status, body } = await answers.get(path);
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `https://127.0.0.1:${server.address().port}/k8s/clusters/${clusters[0].id}`;
  const config = {
    'current-context': 'rancher',
    clusters: [{ name: 'rancher', cluster: { ...cluster, server: address, 'tls-server-name': 'kubernetes' } }],
    users: [{ name: 'rancher', user: { token: TOKEN } }],
    contexts: [{ name: 'rancher', context: { cluster: 'rancher', user: 'rancher' } }],
  };
  writeFileSync(kubeconfig, stringify(config));
  return () => {
    server.close();
    server.closeAllConnections();
  };
}
