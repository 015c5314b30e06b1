import type { Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import type { ConnectionOptions } from 'node:tls';
import { createGunzip } from 'node:zlib';
import type { buildConnector, Dispatcher, Pool } from 'undici';
import { InputError } from '../text/input-error.js';
import { VERSION } from '../version.generated.js';
import { ConnectionError } from './kubernetes/api-error.js';

export interface HttpRequest {
  /** With its query. */
  path: string;
  method?: Dispatcher.HttpMethod | undefined;
  headers?: Record<string, string | string[]>;
  body?: Buffer | undefined;
  /** Ends the request, as a time-out. */
  signal?: AbortSignal;
}

export interface HttpAnswer<Body = Buffer> {
  status: number;
  headers: Record<string, string | undefined>;
  body: Body;
  /** When the headers came, by our clock. */
  receivedAt: number;
}

/** A function that opens a connection, or the TLS settings of a direct one. */
type Route = (() => Promise<Socket>) | Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized'>;

const late = (): ConnectionError => new ConnectionError('ETIMEDOUT', 'no answer in time');

/** Rules and retries know a failure by Node's code for it. */
function connectionError(error: unknown): Error {
  if (error instanceof InputError || error instanceof ConnectionError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (/^UND_ERR_(?:SOCKET|RES_CONTENT_LENGTH_MISMATCH)$/.test(code))
    return new ConnectionError('ECONNRESET', 'socket hang up');
  return new ConnectionError(code, message || code, { cause: error });
}

/** undici heeds a signal only once it has a connection, which may never come. */
function within<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  return new Promise((done, fail) => {
    const giveUp = (): void => fail(late());
    if (signal?.aborted) giveUp();
    signal?.addEventListener('abort', giveUp);
    work
      .then(done, (error) => fail(connectionError(error)))
      .finally(() => signal?.removeEventListener('abort', giveUp));
  });
}

async function poolFor(origin: string, route: Route): Promise<Pool> {
  const { Pool } = await import('undici');
  const connect: buildConnector.connector | buildConnector.BuildOptions =
    typeof route === 'function'
      ? (_, done) =>
          void route().then(
            (socket) => done(null, socket),
            (error) => done(error, null),
          )
      : ({ ...route, timeout: 0 } as buildConnector.BuildOptions);
  // Each caller has a limit of its own, and a watch may be silent for minutes.
  return new Pool(origin, { connect, headersTimeout: 0, bodyTimeout: 0 });
}

/** Requests to one origin. It follows no redirect, and throws a `ConnectionError` for no answer. */
export class HttpClient {
  private pool: Promise<Pool> | undefined;

  constructor(
    private readonly origin: string,
    private readonly route: Route,
  ) {}

  close(): void {
    this.pool?.then((pool) => pool.destroy()).catch(() => {});
  }

  /** The answer as soon as its headers have come. */
  open(request: HttpRequest): Promise<HttpAnswer<Readable>> {
    return within(request.signal, this.begin(request));
  }

  /** The whole answer, unpacked, unless it is larger than `mostMebibytes`. */
  send(request: HttpRequest, mostMebibytes: number): Promise<HttpAnswer> {
    const whole = this.begin(request).then(async ({ body, ...head }) => {
      const isPacked = head.headers['content-encoding'] === 'gzip' && request.headers?.['accept-encoding'];
      const chunks: Buffer[] = [];
      let bytes = 0;
      for await (const chunk of isPacked ? pipeline(body, createGunzip({ chunkSize: 1 << 18 }), () => {}) : body) {
        bytes += chunk.length;
        if (bytes > mostMebibytes << 20)
          throw new ConnectionError('E2BIG', `the answer is larger than ${mostMebibytes} MiB`);
        chunks.push(chunk);
      }
      return { ...head, body: Buffer.concat(chunks) };
    });
    return within(request.signal, whole);
  }

  private async begin({ path, method = 'GET', headers, body, signal }: HttpRequest): Promise<HttpAnswer<Readable>> {
    this.pool ??= poolFor(this.origin, this.route);
    const pool = await this.pool;
    signal?.throwIfAborted();
    const answer = await pool.request({
      path,
      method,
      headers: { ...headers, 'user-agent': `kubevet/${VERSION}` },
      body: body ?? null,
      signal,
    });
    const joined = Object.entries(answer.headers).map(([name, values]) => [name, [values].flat().join(', ')]);
    return {
      status: answer.statusCode,
      headers: Object.fromEntries(joined),
      body: answer.body.on('error', () => {}),
      receivedAt: Date.now(),
    };
  }
}

/** One GET, on a direct connection of its own. */
export function getOnce(url: URL, tls: Route, signal: AbortSignal, mostMebibytes: number): Promise<HttpAnswer> {
  // Without the signal, a connection that is never accepted would keep the process alive.
  const client = new HttpClient(url.origin, Object.assign({ signal }, tls));
  return client.send({ path: url.pathname + url.search, signal }, mostMebibytes).finally(() => client.close());
}
