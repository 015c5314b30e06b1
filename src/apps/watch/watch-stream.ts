import type { Readable } from 'node:stream';
import { pathOf } from '../../sources/cluster/resources.js';
import { ApiError, ConnectionError, errorOfAnswer } from '../../transport/kubernetes/api-error.js';
import type { ApiClient } from '../../transport/kubernetes/client.js';
import type { Dialer } from '../../transport/kubernetes/dialer.js';
import type { List } from './list.js';

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: { metadata: { resourceVersion: string } };
}

const METADATA = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
/** Ten times what etcd stores by default. */
const LONGEST_LINE = 16 << 20;

async function* linesOf(response: Readable): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of response) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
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

async function* eventsOf(response: Readable): AsyncGenerator<WatchEvent> {
  for await (const line of linesOf(response)) if (line.trim()) yield eventOf(line);
}

/** The changes to a list since `version`, on a connection of their own. Closing the dialer ends them. */
export async function openWatch(
  client: ApiClient,
  dialer: Dialer,
  { resource, namespace, fieldSelector, isMetadataOnly }: List,
  { version, seconds }: { version: string; seconds: number },
): Promise<AsyncGenerator<WatchEvent>> {
  const query = {
    watch: true,
    allowWatchBookmarks: true,
    resourceVersion: version,
    timeoutSeconds: seconds,
    fieldSelector,
  };
  const accept = isMetadataOnly ? METADATA : 'application/json';
  const { status, body } = await client.stream({ path: pathOf(resource, namespace), query, accept }, dialer);
  if (status === 200) return eventsOf(body);
  const { value = '' } = await linesOf(body).next();
  body.destroy();
  throw errorOfAnswer(status, value);
}
