// A stand-in for an API server, over real TLS, for what a real one cannot be made to do on demand.
// The checks themselves are tested on a real cluster, in e2e/.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { CHECKED_KINDS } from '../../src/sources/cluster/checked-kinds.js';
import { issue } from './certificates.js';
import { folderWith } from './command.js';

export const authority = await issue('cluster-ca');
export const serving = await issue('kube-apiserver', { by: authority, names: ['127.0.0.1', 'api.test'] });
export const base64 = (text) => Buffer.from(text).toString('base64');

/** Listens on a free port of this machine until the test ends. */
export async function listening(server, host = '127.0.0.1') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

export const status = (code, reason, more = {}) => ({
  code,
  body: { kind: 'Status', reason, message: reason, ...more },
});

function discovery(isCore, kinds) {
  const versions = [...new Set(kinds.map(({ apiVersion }) => apiVersion))].filter((one) => (one === 'v1') === isCore);
  const items = versions.map((apiVersion) => ({
    metadata: { name: isCore ? undefined : apiVersion.split('/')[0] },
    versions: [
      {
        version: apiVersion.split('/').at(-1),
        resources: kinds
          .filter((one) => one.apiVersion === apiVersion)
          .map(({ plural, kind, isNamespaced }) => ({
            resource: plural,
            responseKind: { kind },
            scope: isNamespaced ? 'Namespaced' : 'Cluster',
            verbs: ['list'],
          })),
      },
    ],
  }));
  return { kind: 'APIGroupDiscoveryList', items };
}

function usualAnswer({ path, query }, { objects = [], logs = {} }) {
  if (path === '/api' || path === '/apis') return { body: discovery(path === '/api', CHECKED_KINDS) };
  const [, namespace, plural, name] =
    /^\/(?:api\/v1|apis\/[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?/.exec(path) ?? [];
  if (path.endsWith('/log')) return { body: logs[`${name}${query.previous === 'true' ? ' previous' : ''}`] ?? '' };
  const kind = CHECKED_KINDS.find((one) => one.plural === plural)?.kind;
  if (!kind || name) return status(404, 'NotFound');
  const all = objects.filter((one) => one.kind === kind && (!namespace || one.metadata.namespace === namespace));
  const from = Number(query.continue ?? 0);
  const to = from + Number(query.limit);
  return { body: { metadata: { continue: to < all.length ? String(to) : '' }, items: all.slice(from, to) } };
}

/**
 * Serves `objects` and `logs`. `intercept` sees each request first, and may answer it with `{code, body, headers}`.
 * `requests` records them all.
 */
export async function apiServer({ tls = serving, prefix = '', intercept = () => undefined, ...content } = {}) {
  const requests = [];
  const options = { cert: tls.cert, key: tls.key, ca: authority.cert, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url, 'https://api.test');
    const request = {
      method: incoming.method,
      path: pathname.slice(prefix.length),
      query: Object.fromEntries(searchParams),
      headers: incoming.headers,
      client: incoming.socket.authorized ? incoming.socket.getPeerCertificate().subject.CN : undefined,
      socket: incoming.socket,
    };
    requests.push(request);
    const answer = pathname.startsWith(prefix) ? await intercept(request) : status(404, 'NotFound');
    const { code = 200, body, headers } = answer ?? usualAnswer(request, content);
    response
      .writeHead(code, headers)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  const port = await listening(server);
  return { port, requests, url: `https://127.0.0.1:${port}${prefix}` };
}

export function kubeconfigText(
  server,
  { name = 'test', cluster = {}, user = { token: 'usual-token' }, context = {} } = {},
) {
  return stringify({
    'current-context': name,
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(authority.cert), ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, ...context } }],
  });
}

/** Options for `diagnoseCluster` with this kubeconfig, in a folder with `files`, and nothing of this machine's. */
export function optionsFor(server, { files = {}, ...config } = {}) {
  const root = folderWith({ config: kubeconfigText(server, config), ...files });
  return { kubeconfig: join(root, 'config'), root, env: {} };
}
