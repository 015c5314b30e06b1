import { setMaxListeners } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { SECOND } from '../../text/time.js';
import { type HttpAnswer, HttpClient, type HttpRequest } from '../http.js';
import { ApiError, type ConnectionError, errorOfAnswer } from './api-error.js';
import { type Credentials, credentialsFor } from './credentials.js';
import { Dialer } from './dialer.js';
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
  headers: HttpAnswer['headers'];
  text: string;
}

const MOST_RETRIES = 10;
const MOST_RESETS = 2;
const MOST_MEBIBYTES = 256;

export function jsonOf<T>({ status, text, headers }: Answer): T {
  try {
    const value = JSON.parse(text);
    if (value && typeof value === 'object') return value;
  } catch {}
  throw new ApiError(status, `the answer is ${headers['content-type'] ?? 'text'}, and not from a Kubernetes API`);
}

/** Speaks to one API server. It follows no redirect, so credentials go nowhere else. Call `close` when done. */
export class ApiClient {
  readonly dialer: Dialer;
  readonly timeout: number;
  /** The server's clock minus ours, to about a second. */
  clockOffset = 0;
  private readonly env: NodeJS.ProcessEnv;
  private readonly closing = new AbortController();
  private readonly inTurn: LimitFunction;
  private session: Promise<{ credentials: Credentials; http: HttpClient; since: number }> | undefined;

  constructor(
    readonly target: Target,
    private readonly options: ClientOptions = {},
  ) {
    this.env = options.env ?? process.env;
    this.dialer = new Dialer(target, this.env);
    this.timeout = options.timeout ?? 20 * SECOND;
    this.inTurn = pLimit(options.concurrency ?? 8);
    setMaxListeners(0, this.closing.signal);
    if (options.signal?.aborted) this.close();
    options.signal?.addEventListener('abort', this.close);
  }

  readonly close = (): void => {
    this.options.signal?.removeEventListener('abort', this.close);
    this.closing.abort();
    this.session?.then(({ http }) => http.close()).catch(() => {});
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
    const answer = await this.inTurn(() => this.withRetries(call));
    if (answer.status >= 300) throw errorOfAnswer(answer.status, answer.text);
    return answer;
  }

  async json<T>(call: ApiRequest): Promise<T> {
    return jsonOf(await this.send(call));
  }

  /** An answer that does not end, such as a watch. It has a connection of its own, and closing `dialer` ends it. */
  async stream(call: ApiRequest, dialer: Dialer): Promise<HttpAnswer<Readable>> {
    const credentials = await this.credentials();
    const http = new HttpClient(this.target.server.origin, () => dialer.connect(credentials));
    try {
      const answer = await http.open(this.requestFor(call, credentials));
      answer.body.once('close', () => http.close());
      return answer;
    } catch (error) {
      http.close();
      throw error;
    }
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
    const http = new HttpClient(this.target.server.origin, () => this.dialer.connect(credentials));
    return { credentials, http, since: Date.now() };
  }

  private async withRetries(call: ApiRequest): Promise<Answer> {
    let session = await this.currentSession();
    const deadline = Date.now() + Math.min(call.timeout ?? this.timeout, this.timeout);
    const isRead = (call.method ?? 'GET') === 'GET';
    for (let retries = 0, resets = 0, hasRenewed = false; ; ) {
      let answer: Answer;
      try {
        answer = await this.exchange(call, session.credentials, session.http, deadline);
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

  private requestFor(call: ApiRequest, credentials: Credentials): HttpRequest {
    const { server } = this.target;
    const query = Object.entries(call.query ?? {}).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
    );
    const body = call.body === undefined ? undefined : Buffer.from(JSON.stringify(call.body));
    const headers = {
      ...credentials.headers,
      accept: call.accept ?? 'application/json, */*',
      ...(body && { 'content-type': call.contentType ?? 'application/json' }),
    };
    const path = `${server.pathname.replace(/\/+$/, '')}${call.path}${query.length ? `?${query.join('&')}` : ''}`;
    return { method: call.method, path, headers, body };
  }

  private async exchange(
    call: ApiRequest,
    credentials: Credentials,
    http: HttpClient,
    deadline: number,
  ): Promise<Answer> {
    const { server, cluster } = this.target;
    const request = this.requestFor(call, credentials);
    if (!cluster['disable-compression'] && !isLoopback(server))
      request.headers = { ...request.headers, 'accept-encoding': 'gzip' };
    const ending = new AbortController();
    const giveUp = (): void => ending.abort();
    const timer = setTimeout(giveUp, deadline - Date.now());
    if (this.closed.aborted) giveUp();
    this.closed.addEventListener('abort', giveUp);
    try {
      const { status, headers, body, receivedAt } = await http.send(
        { ...request, signal: ending.signal },
        MOST_MEBIBYTES,
      );
      const date = Date.parse(headers.date ?? '');
      if (date) this.clockOffset = date + SECOND / 2 - receivedAt;
      return { status, headers, text: body.toString() };
    } finally {
      clearTimeout(timer);
      this.closed.removeEventListener('abort', giveUp);
    }
  }
}
