import { Agent, type IncomingHttpHeaders, request } from 'node:http';
import type { Socket } from 'node:net';
import { rootCertificates } from 'node:tls';
import { InputError, type Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { ConnectionError } from '../../transport/kubernetes/api-error.js';
import { Dialer } from '../../transport/kubernetes/dialer.js';
import { proxyFor } from '../../transport/kubernetes/proxy.js';
import { VERSION } from '../../version.generated.js';

export interface WebOptions {
  /** A private CA, as PEM. Public ones stay trusted, for the storage that a registry may redirect to. */
  authority?: string | undefined;
  skipsVerification?: boolean | undefined;
  /** For each request, in milliseconds. 20 seconds by default. */
  timeout?: number | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

export interface WebAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** Whether a redirect led to another origin, which got no credentials. */
  isForeign: boolean;
}

const MOST_REDIRECTS = 5;
const LONGEST_ANSWER = 8 << 20;

/** Why a request got no answer, and the way out. */
export function connectionReason({ code, message }: ConnectionError): Reason {
  const detail = message.slice(0, 200);
  if (code === 'ETIMEDOUT')
    return {
      en: 'no answer in time. Check the address, or try a longer --timeout',
      zh: '请求超时。请检查地址，或加大 --timeout',
    };
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code))
    return {
      en: 'it does not speak TLS. For plain HTTP, begin its address with http://',
      zh: '对方没有启用 TLS。如果是 HTTP 服务，请在地址前加 http://',
    };
  if (/SELF_SIGNED|UNABLE_TO/.test(code))
    return {
      en: `its certificate is not trusted (${detail}). Give its CA with --ca-file`,
      zh: `证书不受信任（${detail}）。请用 --ca-file 指定其 CA`,
    };
  return { en: `the connection failed (${detail}). Check the address`, zh: `连接失败（${detail}）。请检查地址` };
}

/** GET requests, through the proxy and with the CAs that kubectl would use. Call `close` when done. */
export class WebClient {
  private readonly origins = new Map<string, { agent: Agent; dialer: Dialer }>();

  constructor(private readonly options: WebOptions) {}

  close(): void {
    for (const { dialer } of this.origins.values()) dialer.close();
  }

  /** Follows redirects. `authorization` goes to the origin of `url` alone. Throws a `ConnectionError` for no answer. */
  async get(url: URL, accept: string, authorization?: string): Promise<WebAnswer> {
    let [place, isForeign] = [url, false];
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const headers = { accept, ...(authorization && !isForeign && { authorization }) };
      // A server may close a connection just as it is reused.
      const answer = await this.exchange(place, headers).catch((error: ConnectionError) =>
        /^(?:ECONNRESET|EPIPE)$/.test(error.code) ? this.exchange(place, headers) : Promise.reject(error),
      );
      const { location } = answer.headers;
      if (![301, 302, 303, 307, 308].includes(answer.status) || !location) return { ...answer, isForeign };
      if (!URL.canParse(location, place.href)) break;
      place = new URL(location, place);
      if (!/^https?:$/.test(place.protocol)) break;
      isForeign ||= place.origin !== url.origin;
    }
    throw new ConnectionError('ELOOP', 'its redirects lead nowhere');
  }

  private agentFor({ origin }: URL): Agent {
    const known = this.origins.get(origin);
    if (known) return known.agent;
    const { authority, skipsVerification, env = process.env } = this.options;
    const server = new URL(origin);
    const cluster = {
      folder: '',
      'certificate-authority-data': authority && btoa([authority, ...rootCertificates].join('\n')),
      'insecure-skip-tls-verify': skipsVerification,
    };
    const proxy = proxyFor(server, undefined, env);
    const dialer = new Dialer(
      { context: origin, server, namespace: undefined, proxy, cluster, user: { folder: '' } },
      env,
    );
    const anonymous = { headers: {} };
    const agent = Object.assign(new Agent({ keepAlive: true }), {
      createConnection: (_: unknown, done: (error: Error | null, socket?: Socket) => void): undefined =>
        void dialer.connect(anonymous).then((socket) => done(null, socket), done),
    });
    this.origins.set(origin, { agent, dialer });
    return agent;
  }

  private exchange(url: URL, given: Record<string, string>): Promise<Omit<WebAnswer, 'isForeign'>> {
    const headers = { ...given, host: url.host, 'user-agent': `kubevet/${VERSION}` };
    const outgoing = request({ agent: this.agentFor(url), path: url.pathname + url.search, headers });
    return new Promise((done, fail) => {
      const giveUp = (error: NodeJS.ErrnoException): void => {
        clearTimeout(timer);
        outgoing.destroy();
        fail(
          error instanceof InputError ? error : new ConnectionError(error.code ?? '', error.message || `${error.code}`),
        );
      };
      const late = new ConnectionError('ETIMEDOUT', 'no answer in time');
      const timer = setTimeout(giveUp, this.options.timeout ?? 20 * SECOND, late);
      outgoing.on('error', giveUp).on('response', (response) => {
        const chunks: Buffer[] = [];
        let bytes = 0;
        response.on('error', giveUp).on('data', (chunk: Buffer) => {
          chunks.push(chunk);
          bytes += chunk.length;
          if (bytes > LONGEST_ANSWER) giveUp(new ConnectionError('E2BIG', 'the answer is larger than 8 MiB'));
        });
        response.on('end', () => {
          clearTimeout(timer);
          done({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) });
        });
      });
      outgoing.end();
    });
  }
}
