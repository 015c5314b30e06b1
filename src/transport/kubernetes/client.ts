import { setMaxListeners } from 'node:events';
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { VERSION } from '../../version.generated.js';
import { ApiError, ConnectionError, errorOfAnswer } from './api-error.js';
import { type Credentials, credentialsFor } from './credentials.js';
import { Dialer, ProxyError } from './dialer.js';
import { isLoopback } from './proxy.js';
import type { Target } from './target.js';

export interface ClientOptions {
  /** How long one request may take, with its retries, in milliseconds. 20 seconds by default. */
  timeout?: number | undefined;
  /** Requests in flight at once. 8 by default. */
  concurrency?: number | undefined;
  /** Ends every request, as a time-out. */
  signal?: AbortSignal | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

export interface ApiRequest {
  /** Below the server's own path. Names in it must be encoded. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string | undefined;
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  /** In place of the client's, if it is shorter. */
  timeout?: number;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const MOST_RETRIES = 10;
const MOST_RESETS = 2;
const LONGEST_ANSWER = 256 << 20;
const USER_AGENT = `kubevet/${VERSION}`;

async function textOf(response: IncomingMessage): Promise<string> {
  const isPacked = response.headers['content-encoding'] === 'gzip';
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of isPacked ? pipeline(response, createGunzip({ chunkSize: 1 << 18 }), () => {}) : response) {
    bytes += chunk.length;
    if (bytes > LONGEST_ANSWER) throw new ConnectionError('E2BIG', 'the answer is larger than 256 MiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function connectionError(error: unknown): Error {
  if (error instanceof InputError || error instanceof ConnectionError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new ConnectionError(error instanceof ProxyError ? 'EPROXY' : code, message || code);
}

/** Speaks to one API server. It follows no redirect, so credentials go nowhere else. Call `close` when done. */
export class ApiClient {
  readonly dialer: Dialer;
  readonly timeout: number;
  /** The server's clock minus ours, to about a second. */
  clockOffset = 0;
  private readonly env: NodeJS.ProcessEnv;
  private readonly closing = new AbortController();
  private readonly waiting: (() => void)[] = [];
  private free: number;
  private session: Promise<{ credentials: Credentials; agent: Agent; since: number }> | undefined;

  constructor(
    readonly target: Target,
    private readonly options: ClientOptions = {},
  ) {
    this.env = options.env ?? process.env;
    this.dialer = new Dialer(target, this.env);
    this.timeout = options.timeout ?? 20 * SECOND;
    this.free = options.concurrency ?? 8;
    setMaxListeners(0, this.closing.signal);
    if (options.signal?.aborted) this.close();
    options.signal?.addEventListener('abort', this.close);
  }

  readonly close = (): void => {
    this.options.signal?.removeEventListener('abort', this.close);
    this.closing.abort();
    this.dialer.close();
  };

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** The time at the server. */
  get now(): number {
    return Date.now() + this.clockOffset;
  }

  async credentials(): Promise<Credentials> {
    return (await this.currentSession()).credentials;
  }

  /** Throws an `ApiError` for any answer but success, and a `ConnectionError` for none. */
  async send(call: ApiRequest): Promise<Answer> {
    if (this.free-- <= 0) await new Promise<void>((turn) => this.waiting.push(turn));
    try {
      const answer = await this.withRetries(call);
      if (answer.status >= 300) throw errorOfAnswer(answer.status, answer.text);
      return answer;
    } finally {
      this.free++;
      this.waiting.shift()?.();
    }
  }

  async json<T>(call: ApiRequest): Promise<T> {
    const { status, text, headers } = await this.send(call);
    try {
      const value = JSON.parse(text);
      if (value && typeof value === 'object') return value;
    } catch {}
    throw new ApiError(status, `the answer is ${headers['content-type'] ?? 'text'}, and not from a Kubernetes API`);
  }

  /** `refused` is a session whose credentials the server did not accept. */
  private async currentSession(refused?: object): Promise<Awaited<NonNullable<typeof this.session>>> {
    const known = this.session;
    const session = await known;
    const { renewAt = Number.POSITIVE_INFINITY } = session?.credentials ?? {};
    // A plugin may hand out a token that, by our clock, has already ended.
    const isDue = session && Date.now() > Math.max(renewAt, session.since + 10 * SECOND);
    if (session && !isDue && session !== refused) return session;
    if (this.session === known) this.session = this.newSession();
    return this.session as NonNullable<typeof this.session>;
  }

  private async newSession(): NonNullable<typeof this.session> {
    const credentials = await credentialsFor(this.target, this.env, this.closing.signal);
    const agent = Object.assign(new Agent({ keepAlive: true }), {
      createConnection: (_: unknown, done: (error: Error | null, socket?: Socket) => void): undefined =>
        void this.dialer.connect(credentials).then((socket) => done(null, socket), done),
    });
    return { credentials, agent, since: Date.now() };
  }

  private async withRetries(call: ApiRequest): Promise<Answer> {
    let session = await this.currentSession();
    const deadline = Date.now() + Math.min(call.timeout ?? this.timeout, this.timeout);
    const isRead = (call.method ?? 'GET') === 'GET';
    for (let retries = 0, resets = 0, hasRenewed = false; ; ) {
      let answer: Answer;
      try {
        answer = await this.exchange(call, session.credentials, session.agent, deadline);
      } catch (error) {
        // A server may close a connection just as it is reused. A write may have been done, so it is not repeated.
        if (isRead && /^(?:ECONNRESET|EPIPE)$/.test((error as ConnectionError).code) && resets++ < MOST_RESETS)
          continue;
        throw error;
      }
      if (answer.status === 401 && session.credentials.renewAt && !hasRenewed) {
        hasRenewed = true;
        session = await this.currentSession(session);
        continue;
      }
      const wait = Number(answer.headers['retry-after'] || Number.NaN) * SECOND;
      const mayRetry = answer.status === 429 || (answer.status >= 500 && isRead);
      if (!mayRetry || !(Date.now() + wait < deadline) || retries++ >= MOST_RETRIES) return answer;
      await pause(Math.max(0, wait), undefined, { signal: this.closing.signal }).catch(() => {});
    }
  }

  private exchange(call: ApiRequest, credentials: Credentials, agent: Agent, deadline: number): Promise<Answer> {
    const { server, cluster } = this.target;
    const { signal } = this.closing;
    const query = Object.entries(call.query ?? {}).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
    );
    const body = call.body === undefined ? undefined : Buffer.from(JSON.stringify(call.body));
    const headers = {
      ...credentials.headers,
      host: server.host,
      'user-agent': USER_AGENT,
      accept: call.accept ?? 'application/json, */*',
      ...(!cluster['disable-compression'] && !isLoopback(server) && { 'accept-encoding': 'gzip' }),
      ...(body && { 'content-type': call.contentType ?? 'application/json', 'content-length': body.length }),
    };
    const path = `${server.pathname.replace(/\/+$/, '')}${call.path}${query.length ? `?${query.join('&')}` : ''}`;
    let giveUp = (): void => {};
    const timer = setTimeout(() => giveUp(), deadline - Date.now());
    const exchanged = new Promise<Answer>((done, fail) => {
      const late = new ConnectionError('ETIMEDOUT', 'no answer in time');
      if (signal.aborted) return fail(late);
      const outgoing = request({ agent, method: call.method, path, headers }, (response) => {
        const date = Date.parse(response.headers.date ?? '');
        if (date) this.clockOffset = date + SECOND / 2 - Date.now();
        textOf(response).then(
          (text) => done({ status: response.statusCode ?? 0, headers: response.headers, text }),
          fail,
        );
      });
      giveUp = () => {
        fail(late);
        outgoing.destroy();
      };
      signal.addEventListener('abort', giveUp);
      outgoing.on('error', fail).end(body);
    });
    return exchanged
      .catch((error) => Promise.reject(connectionError(error)))
      .finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
      });
  }
}
