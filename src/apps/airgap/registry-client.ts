import { setTimeout as pause } from 'node:timers/promises';
import { z } from 'zod';
import { InputError, type Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { ConnectionError } from '../../transport/kubernetes/api-error.js';
import { type Login, parseJson } from './login.js';
import type { RegistryAddress } from './registry-address.js';
import { connectionReason, type WebAnswer, type WebClient } from './web-client.js';

/** The registry did not say whether it has something. */
export class Undecided extends Error {
  constructor(readonly reason: Reason) {
    super(reason.en);
  }
}

interface Challenge {
  scheme: 'basic' | 'bearer';
  realm: string | undefined;
  service: string | undefined;
}

const TOKEN = z.object({ token: z.string().nullish(), access_token: z.string().nullish() });
const ERRORS = z.object({ errors: z.array(z.object({ code: z.string() })) });

const MOST_RETRIES = 4;
const LONGEST_WAIT = 30 * SECOND;
/** After this many requests in a row without an answer, the rest would get none either. */
const MOST_FAILURES = 8;

const REASONS = {
  noLogin: {
    en: 'the registry asks for a login. Run docker login, or give --username and --password-stdin',
    zh: '镜像仓库要求登录。请先 docker login，或使用 --username 和 --password-stdin',
  },
  wrongLogin: {
    en: 'the registry refused the user name or password. Log in again',
    zh: '用户名或密码被镜像仓库拒绝。请重新登录',
  },
  denied: {
    en: 'access was denied. Give this user the right to pull; some registries also answer so for a project that does not exist',
    zh: '访问被拒绝。请给该用户授予拉取权限；有些仓库对不存在的项目也会这样回答',
  },
  withheld: {
    en: 'the token service is plain HTTP, so the password was not sent to it. Serve it over HTTPS, or allow anonymous pulls',
    zh: 'token 服务使用明文 HTTP，因此没有向它发送密码。请改用 HTTPS，或允许匿名拉取',
  },
  moved: {
    en: 'it redirects to another address, which gets no credentials. Give that address as --registry',
    zh: '请求被重定向到另一个地址，凭据不会发往那里。请把那个地址作为 --registry',
  },
  limited: {
    en: 'the registry limits the rate of requests. Try later, or with --concurrency 1',
    zh: '镜像仓库正在限流。请稍后再试，或加 --concurrency 1',
  },
  noToken: { en: 'the token service gave no token. Read its log', zh: 'token 服务没有返回 token。请查看它的日志' },
  noRegistry: {
    en: 'nothing at /v2/ answers as a registry does. Check the host, the port and http:// or https://',
    zh: '/v2/ 路径上没有镜像仓库应答。请检查主机、端口，以及是 http:// 还是 https://',
  },
} satisfies Record<string, Reason>;

const basic = ({ username, password }: Login): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
const isPage = ({ body }: WebAnswer): boolean => /^\s*</.test(body.subarray(0, 100).toString());

function challengeOf({ status, headers, isForeign }: WebAnswer): Challenge | undefined {
  const header = status === 401 && !isForeign ? (headers['www-authenticate'] ?? '') : '';
  const [, bearer] = /(?:^|,\s*)bearer\s(.*)/i.exec(header) ?? [];
  const value = (name: string): string | undefined =>
    new RegExp(`\\b${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i')
      .exec(bearer ?? '')
      ?.slice(1)
      .join('');
  if (bearer === undefined && !/\bbasic\b/i.test(header)) return undefined;
  return { scheme: bearer === undefined ? 'basic' : 'bearer', realm: value('realm'), service: value('service') };
}

function waitAskedBy({ headers }: WebAnswer, retries: number): number {
  const asked = headers['retry-after'] ?? '';
  const wait = /^\d+$/.test(asked) ? Number(asked) * SECOND : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? (SECOND / 2) * 2 ** retries : wait;
}

/** Reads from one registry by the OCI distribution API. */
export class RegistryClient {
  private challenge: Challenge | undefined;
  private readonly tokens = new Map<string, Promise<string>>();
  private search: Promise<Login | undefined> | undefined;
  private login: Login | undefined;
  private isLoginWithheld = false;
  private resumeAt = 0;
  private failures = 0;
  /** Once set, nothing more is asked: a wrong password sent for each image could lock the account. */
  private halt: Undecided | undefined;

  constructor(
    private readonly address: RegistryAddress,
    private readonly web: WebClient,
    private readonly findLogin: () => Promise<Login | undefined>,
  ) {}

  /** Makes sure that a registry is there, without which a 404 would mean nothing, and tries the login once. */
  async greet(): Promise<void> {
    try {
      const answer = await this.authorized('', '', 'application/json');
      const isRefused = answer.status === 401 && this.challenge?.scheme === 'basic';
      if (isRefused && !answer.isForeign) throw new Undecided(this.login ? REASONS.wrongLogin : REASONS.noLogin);
      const isRegistry =
        answer.status === 200 ? !isPage(answer) || answer.headers['docker-distribution-api-version'] : this.challenge;
      if (isRegistry) return;
      throw [200, 400, 404].includes(answer.status) ? new Undecided(REASONS.noRegistry) : this.refusal(answer);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      // Some give no token without a repository, and still serve public ones.
      if (this.challenge?.scheme !== 'bearer') this.halt ??= error;
    }
  }

  /** A manifest or a blob; undefined if the registry says that it has none. Throws `Undecided` for all else. */
  async read(repository: string, path: string, accept: string): Promise<Buffer | undefined> {
    const answer = await this.authorized(repository, `${repository}/${path}`, accept);
    if (answer.status === 200) return answer.body;
    const isDenied = parseJson(answer.body, ERRORS)?.errors.some(({ code }) => /^(?:DENIED|UNAUTHORIZED)$/.test(code));
    // A page comes from something in front of the registry.
    if (answer.status === 404 && !isDenied && !isPage(answer)) return undefined;
    throw isDenied && !answer.isForeign ? this.denial() : this.refusal(answer);
  }

  /** Looked for only once the registry asks for one. */
  private async neededLogin(): Promise<Login | undefined> {
    try {
      this.search ??= this.findLogin();
      this.login = await this.search;
      return this.login;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.halt = new Undecided(error.reason);
      throw this.halt;
    }
  }

  private denial(): Undecided {
    if (this.isLoginWithheld) return new Undecided(REASONS.withheld);
    return new Undecided(this.challenge && !this.login ? REASONS.noLogin : REASONS.denied);
  }

  private refusal({ status, isForeign }: WebAnswer): Undecided {
    if (status !== 401 && status !== 403)
      return new Undecided({
        en: `the answer was HTTP ${status}. Read the log of the registry, or of the proxy in front of it`,
        zh: `返回了 HTTP ${status}。请查看镜像仓库或其前端代理的日志`,
      });
    return isForeign ? new Undecided(REASONS.moved) : this.denial();
  }

  private async authorized(repository: string, path: string, accept: string): Promise<WebAnswer> {
    const url = new URL(`${this.address.origin}/v2/${path}`);
    const sent = await this.authorizationFor(repository);
    const answer = await this.patiently(url, accept, sent);
    const challenge = challengeOf(answer);
    if (!challenge) return answer;
    // The first challenge, or a token that has run out.
    this.challenge = challenge;
    this.tokens.delete(repository);
    const renewed = await this.authorizationFor(repository);
    return renewed && renewed !== sent ? this.patiently(url, accept, renewed) : answer;
  }

  private async authorizationFor(repository: string): Promise<string | undefined> {
    if (!this.challenge) return undefined;
    const login = await this.neededLogin();
    if (this.challenge.scheme !== 'bearer') return login && basic(login);
    const token = this.tokens.get(repository) ?? this.newToken(this.challenge, repository);
    this.tokens.set(repository, token);
    return token;
  }

  private async newToken({ realm = '', service }: Challenge, repository: string): Promise<string> {
    if (!/^https?:/i.test(realm) || !URL.canParse(realm)) throw new Undecided(REASONS.noToken);
    const url = new URL(realm);
    if (service) url.searchParams.set('service', service);
    if (repository) url.searchParams.set('scope', `repository:${repository}:pull`);
    const login = url.protocol === 'https:' ? this.login : undefined;
    this.isLoginWithheld = !login && this.login !== undefined;
    const answer = await this.patiently(url, 'application/json', login && basic(login));
    if (answer.status === 401 && login && !repository && !answer.isForeign) {
      this.halt = new Undecided(REASONS.wrongLogin);
      throw this.halt;
    }
    if (answer.status !== 200) throw this.refusal(answer);
    const { token, access_token: other } = parseJson(answer.body, TOKEN) ?? {};
    if (!/^[!-~]+$/.test(token || other || '')) throw new Undecided(REASONS.noToken);
    return `Bearer ${token || other}`;
  }

  /** Waits when it is told to, and every other request waits with it. */
  private async patiently(url: URL, accept: string, authorization: string | undefined): Promise<WebAnswer> {
    for (let retries = 0; ; retries++) {
      while (!this.halt && Date.now() < this.resumeAt) await pause(this.resumeAt - Date.now());
      if (this.halt) throw this.halt;
      const answer = await this.web.get(url, accept, authorization).catch((error: unknown) => {
        if (!(error instanceof ConnectionError)) throw error;
        const undecided = new Undecided(connectionReason(error));
        if (++this.failures >= MOST_FAILURES) this.halt = undecided;
        throw undecided;
      });
      this.failures = 0;
      const isLimited = answer.status === 429;
      if (!isLimited && !(answer.status === 503 && answer.headers['retry-after'])) return answer;
      const wait = waitAskedBy(answer, retries);
      if (retries >= MOST_RETRIES || wait > LONGEST_WAIT)
        this.halt = isLimited ? new Undecided(REASONS.limited) : this.refusal(answer);
      this.resumeAt = Math.max(this.resumeAt, Date.now() + wait);
    }
  }
}
