// The stand-in API server, with versions and watches, for the failures that a real one cannot be made to have on demand.
import { CHECKED_KINDS } from '../../src/sources/cluster/checked-kinds.js';
import { apiServer } from './api-server.js';

const pluralOf = ({ kind }) => CHECKED_KINDS.find((one) => one.kind === kind).plural;
const isSame = (a, b) => a.kind === b.kind && a.metadata.name === b.metadata.name;
const isSelected = ({ metadata }, { fieldSelector = '' }) =>
  !fieldSelector.includes('Terminating') || metadata.deletionTimestamp;

export async function watchedServer(objects) {
  const watches = new Set();
  const history = [];
  const send = ({ socket }, type, object) => socket.write(`${JSON.stringify({ type, object })}\n`);
  const concerns = (request, object) =>
    request.path.endsWith(`/${pluralOf(object)}`) && isSelected(object, request.query);

  function change(type, original) {
    const object = { ...original, metadata: { ...original.metadata, resourceVersion: String(++cluster.version) } };
    cluster.objects = [
      ...cluster.objects.filter((one) => !isSame(one, object)),
      ...(type === 'DELETED' ? [] : [object]),
    ];
    history.push({ type, object });
    for (const watch of watches) if (concerns(watch, object)) send(watch, type, object);
  }

  function watch(request) {
    const since = Number(request.query.resourceVersion);
    request.socket.write('HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n');
    watches.add(request);
    request.socket.on('close', () => watches.delete(request));
    if (since < cluster.oldest) send(request, 'ERROR', { kind: 'Status', code: 410, message: 'too old' });
    else
      for (const { type, object } of history)
        if (Number(object.metadata.resourceVersion) > since && concerns(request, object)) send(request, type, object);
    return new Promise(() => {});
  }

  function list(request) {
    const all = cluster.objects.filter((object) => concerns(request, object));
    all.sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
    const from = Number(request.query.continue ?? 0);
    const to = from + Number(request.query.limit);
    const metadata = { resourceVersion: String(cluster.version), continue: to < all.length ? String(to) : '' };
    return { body: { metadata, items: all.slice(from, to) } };
  }

  const cluster = {
    objects,
    version: 100,
    /** A watch from before this has expired. */
    oldest: 0,
    /** May answer a request first. */
    intercept: () => undefined,
    put: (object) => change('MODIFIED', object),
    remove: (object) => change('DELETED', object),
    watchesOf: (plural) => [...watches].filter(({ path }) => path.endsWith(`/${plural}`)),
    bookmark: (request) => send(request, 'BOOKMARK', { metadata: { resourceVersion: String(cluster.version) } }),
    /** Sends nothing more on the open watches, and leaves their connections open. */
    fallSilent: () => watches.clear(),
  };
  const intercept = (request) =>
    cluster.intercept(request) ?? (request.query.watch ? watch(request) : request.query.limit && list(request));
  return Object.assign(cluster, await apiServer({ intercept, logs: { web: 'panic: no such table\n' } }));
}
