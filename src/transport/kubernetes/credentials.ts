import { resolve } from 'node:path';
import { InputError } from '../../text/input-error.js';
import { MINUTE } from '../../text/time.js';
import { runExecPlugin } from './exec-plugin.js';
import { readConfigFile, type UserConfig } from './kubeconfig.js';
import { dataOrFile, type Target } from './target.js';

export interface Credentials {
  headers: Record<string, string | string[]>;
  cert?: string | undefined;
  key?: string | undefined;
  /** When to fetch them again. Undefined for those that cannot change. */
  renewAt?: number | undefined;
}

function impersonation(user: UserConfig): Credentials['headers'] {
  if (!user.as) return {};
  const extra = Object.entries(user['as-user-extra'] ?? {});
  return {
    'impersonate-user': user.as,
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups']?.length && { 'impersonate-group': user['as-groups'] }),
    ...Object.fromEntries(extra.map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values])),
  };
}

/** An OIDC token is used as it is: refreshing it would spend the refresh token that kubectl keeps in the file. */
function providerToken({ 'auth-provider': provider }: UserConfig): string | undefined {
  const token = provider?.config?.['id-token'];
  if (!provider || token) return token ?? undefined;
  throw new InputError({
    en: `The kubeconfig's auth-provider "${provider.name}" holds no id-token. Run any kubectl command to log in, or switch to your provider's exec plugin.`,
    zh: `kubeconfig 中的 auth-provider“${provider.name}”没有 id-token。请先执行任意 kubectl 命令完成登录，或改用云厂商的 exec 插件。`,
  });
}

/** As in client-go, the file comes first, and a token beside it serves while the file is missing or empty. */
function tokenFromFile({ tokenFile, token, folder }: UserConfig): string | undefined {
  if (!tokenFile) return undefined;
  try {
    const content = readConfigFile(resolve(folder, tokenFile)).toString();
    return token ? content.trim() : content;
  } catch (error) {
    if (token) return undefined;
    throw error;
  }
}

function bearer(token: string): string {
  if (/^[ -~]+$/.test(token.trim())) return `Bearer ${token.trim()}`;
  throw new InputError({
    en: "The kubeconfig's token is empty, or holds a line break or another character that no token has. Copy it again.",
    zh: 'kubeconfig 的 token 为空，或含有换行等不应出现的字符。请重新拷贝。',
  });
}

export async function credentialsFor(
  target: Target,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Credentials> {
  const { user } = target;
  const headers = impersonation(user);
  // Like kubectl, never send a secret in the clear.
  if (target.server.protocol !== 'https:') return { headers };
  const cert = dataOrFile(user['client-certificate-data'], user['client-certificate'], user.folder);
  const key = dataOrFile(user['client-key-data'], user['client-key'], user.folder);
  const fromFile = tokenFromFile(user);
  const token = fromFile || user.token || providerToken(user);
  if (token) headers.authorization = bearer(token);
  else if (user.username)
    headers.authorization = `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
  if (!user.exec || headers.authorization || cert)
    return { headers, cert, key, renewAt: user.tokenFile ? Date.now() + MINUTE : undefined };
  const issued = await runExecPlugin(user.exec, target, env, signal);
  if (issued.token) headers.authorization = bearer(issued.token);
  return {
    headers,
    cert: issued.clientCertificateData ?? undefined,
    key: issued.clientKeyData ?? undefined,
    renewAt: Date.parse(issued.expirationTimestamp ?? '') || Number.POSITIVE_INFINITY,
  };
}
