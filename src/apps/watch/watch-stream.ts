import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { pathOf } from '../../sources/cluster/resources.js';
import { ApiError, ConnectionError, errorOfAnswer } from '../../transport/kubernetes/api-error.js';
import type { ApiClient } from '../../transport/kubernetes/client.js';
import type { Dialer } from '../../transport/kubernetes/dialer.js';
import { VERSION } from '../../version.generated.js';
import type { List } from './list-request.js';

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: { metadata: { resourceVersion: string } };
}

const METADATA = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
/** Ten times what etcd stores by default. */
const LONGEST_LINE = 16 << 20;

async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    if (rest.length > LONGEST_LINE) throw new ConnectionError('E2BIG', 'an event is larger than 16 MiB');
    yield* lines;
  }
  yield rest;
}

/** The server reports an expired watch as an event, after it has answered 200. */
function eventOf(line: string): WatchEvent {
  const { type, object } = JSON.parse(line);
  if (type === 'ERROR') throw errorOfAnswer(Number(object?.code) || 500, JSON.stringify(object));
  if (/^(?:ADDED|MODIFIED|DELETED|BOOKMARK)$/.test(type) && object?.metadata?.resourceVersion) return { type, object };
  throw new ApiError(200, 'the answer is not a watch of the Kubernetes API');
}

async function* eventsOf(response: IncomingMessage): AsyncGenerator<WatchEvent> {
  for await (const line of linesOf(response)) if (line.trim()) yield eventOf(line);
}

async function refusalIn(response: IncomingMessage): Promise<ApiError> {
  const { value = '' } = await linesOf(response).next();
  return errorOfAnswer(response.statusCode ?? 0, value);
}

/** The changes to a list since `version`, on a connection of their own. Closing the dialer ends them. */
export async function openWatch(
  client: ApiClient,
  dialer: Dialer,
  { resource, namespace, fieldSelector, isMetadataOnly }: List,
  { version, seconds }: { version: string; seconds: number },
): Promise<AsyncGenerator<WatchEvent>> {
  const { server } = client.target;
  const query = new URLSearchParams({
    watch: 'true',
    allowWatchBookmarks: 'true',
    resourceVersion: version,
    timeoutSeconds: String(seconds),
    ...(fieldSelector && { fieldSelector }),
  });
  const credentials = await client.credentials();
  const socket = await dialer.connect(credentials);
  const outgoing = request({
    createConnection: () => socket,
    path: `${server.pathname.replace(/\/+$/, '')}${pathOf(resource, namespace)}?${query}`,
    headers: {
      ...credentials.headers,
      host: server.host,
      'user-agent': `kubevet/${VERSION}`,
      accept: isMetadataOnly ? METADATA : 'application/json',
    },
  });
  // Once there is a response, its reader gets the error too.
  const [response] = (await once(outgoing.on('error', () => {}).end(), 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw await refusalIn(response);
  return eventsOf(response);
}
