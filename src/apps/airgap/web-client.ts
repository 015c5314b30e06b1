import { rootCertificates } from 'node:tls';
import type { Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { type HttpAnswer, HttpClient } from '../../transport/http.js';
import { ConnectionError } from '../../transport/kubernetes/api-error.js';
import { Dialer } from '../../transport/kubernetes/dialer.js';
import { proxyFor } from '../../transport/kubernetes/proxy.js';

export interface WebOptions {
  /** A private CA, as PEM. Public ones stay trusted, for the storage that a registry may redirect to. */
  authority?: string | undefined;
  skipsVerification?: boolean | undefined;
  /** For each request, in milliseconds. 20 seconds by default. */
  timeout?: number | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

export interface WebAnswer extends HttpAnswer {
  /** Whether a redirect led to another origin, which got no credentials. */
  isForeign: boolean;
}

const MOST_REDIRECTS = 5;
const MOST_MEBIBYTES = 8;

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
  private readonly origins = new Map<string, { http: HttpClient; dialer: Dialer }>();

  constructor(private readonly options: WebOptions) {}

  close(): void {
    for (const { http, dialer } of this.origins.values()) {
      http.close();
      dialer.close();
    }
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

  private clientFor({ origin }: URL): HttpClient {
    const known = this.origins.get(origin);
    if (known) return known.http;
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
    const http = new HttpClient(origin, () => dialer.connect(anonymous));
    this.origins.set(origin, { http, dialer });
    return http;
  }

  private exchange(url: URL, headers: Record<string, string>): Promise<HttpAnswer> {
    const signal = AbortSignal.timeout(Math.ceil(this.options.timeout ?? 20 * SECOND));
    return this.clientFor(url).send({ path: url.pathname + url.search, headers, signal }, MOST_MEBIBYTES);
  }
}
