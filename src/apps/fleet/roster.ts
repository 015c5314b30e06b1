import type { Connection } from '../../model/connection.js';
import { InputError, type Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { asRequestError, ConnectionError, hasStatus, type RequestError } from '../../transport/kubernetes/api-error.js';
import { ApiClient } from '../../transport/kubernetes/client.js';
import { connectionOf } from '../../transport/kubernetes/connection.js';
import { type Kubeconfig, type KubeconfigOptions, loadKubeconfig } from '../../transport/kubernetes/kubeconfig.js';
import { proxyFor } from '../../transport/kubernetes/proxy.js';
import { addressOf, type Target, targetOf } from '../../transport/kubernetes/target.js';
import { readAuthority, readSavedText } from './given-files.js';
import type { Member, Roster } from './member.js';
import { rancherClusters } from './rancher-clusters.js';

export interface RosterOptions extends KubeconfigOptions {
  /** The context that leads to Rancher. By default the current one, or else the one Rancher that the others name. */
  context?: string | undefined;
  /** Every context of the kubeconfig, without asking Rancher. */
  allContexts?: boolean | undefined;
  /** Rancher's address, in place of a kubeconfig. */
  server?: string | undefined;
  /** By default the token is `RANCHER_TOKEN` of the environment. */
  tokenFile?: string | undefined;
  caFile?: string | undefined;
  /** How long a cluster may be silent, in milliseconds. 5 seconds by default. */
  timeout?: number | undefined;
}

export const USUAL_SILENCE = 5 * SECOND;
const PROXY_PATH = /\/k8s\/clusters\/[^/]+\/*$/;
/** What an address copied from the browser or from the page of API keys ends in. */
const PAGE_PATH = /\/(?:v3|dashboard|k8s\/clusters)(?:\/.*)?$/;

function checkChoice({ allContexts, server, kubeconfig, context, tokenFile, caFile }: RosterOptions): void {
  const given = (flags: Record<string, unknown>): string | undefined => Object.keys(flags).find((flag) => flags[flag]);
  const [one, other] = allContexts
    ? [
        '--all-contexts',
        given({ '--server': server, '--context': context, '--token-file': tokenFile, '--ca-file': caFile }),
      ]
    : ['--server', server && given({ '--kubeconfig': kubeconfig, '--context': context })];
  if (other)
    throw new InputError({
      en: `${one} and ${other} do not go together. Leave one out.`,
      zh: `${one} 和 ${other} 不能同时使用，请去掉其中一个。`,
    });
}

async function tokenOf(file: string | undefined, env: NodeJS.ProcessEnv): Promise<string> {
  const token = (file ? await readSavedText(file) : (env.RANCHER_TOKEN ?? '')).trim().replace(/^Bearer\s+/i, '');
  if (/^[!-~]+$/.test(token)) return token;
  const place = file ?? 'RANCHER_TOKEN';
  throw new InputError({
    en: `${place} holds no token, or more than a token. In Rancher, create one without a scope under Account & API Keys, and give its Bearer Token in --token-file or RANCHER_TOKEN.`,
    zh: `${place} 里没有 token，或混有其他内容。请在 Rancher 的“账号 & API 密钥”中创建不限作用范围的密钥，再通过 --token-file 或 RANCHER_TOKEN 提供其 Bearer Token。`,
  });
}

async function namedServer(typed: string, { tokenFile }: RosterOptions, env: NodeJS.ProcessEnv): Promise<Target> {
  const whole = typed.includes('://') ? typed : `https://${typed}`;
  if (!/^https:/i.test(whole) || !URL.canParse(whole))
    throw new InputError({
      en: '--server must be an https:// address, such as https://rancher.example.com. A token is never sent in the clear.',
      zh: '--server 必须是 https:// 地址，如 https://rancher.example.com。token 不会以明文发送。',
    });
  const { origin, pathname } = new URL(whole);
  const server = new URL(origin + pathname.replace(PAGE_PATH, ''));
  const user = { folder: '', token: await tokenOf(tokenFile, env) };
  const proxy = proxyFor(server, undefined, env);
  return { context: server.host, server, namespace: undefined, proxy, cluster: { folder: '' }, user };
}

/** The Rancher whose proxy a context goes through, if it does. */
function rancherOf(config: Kubeconfig, context: string | undefined): string | undefined {
  const server = config.clusters.get(config.contexts.get(context ?? '')?.cluster ?? '')?.server ?? '';
  return PROXY_PATH.test(server) ? server.replace(PROXY_PATH, '') : undefined;
}

function contextOfRancher(config: Kubeconfig): string | undefined {
  if (rancherOf(config, config.currentContext)) return config.currentContext;
  const proxied = [...config.contexts.keys()].filter((name) => rancherOf(config, name));
  const servers = new Map(proxied.map((name) => [rancherOf(config, name), name]));
  if (servers.size < 2) return proxied[0];
  const names = [...servers.values()].join(', ');
  throw new InputError({
    en: `The kubeconfig leads to ${servers.size} Rancher servers. Choose one with --context (${names}), or give --all-contexts.`,
    zh: `kubeconfig 指向 ${servers.size} 个 Rancher。请用 --context 选择其一（${names}），或改用 --all-contexts。`,
  });
}

async function configuredServer(
  config: Kubeconfig,
  { context, tokenFile }: RosterOptions,
  env: NodeJS.ProcessEnv,
): Promise<Target> {
  const target = targetOf(config, context ?? contextOfRancher(config), env);
  const user = tokenFile ? { folder: '', token: await tokenOf(tokenFile, env) } : target.user;
  return { ...target, user, server: new URL(addressOf(target).replace(PROXY_PATH, '')) };
}

function wayOut(error: RequestError, isRancher: boolean): Reason {
  const code = error instanceof ConnectionError ? error.code : '';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return {
      en: 'Reach it by a name that its certificate holds, as you do in the browser.',
      zh: '请改用证书里包含的域名访问，与浏览器里的地址一致。',
    };
  if (code === 'CERT_HAS_EXPIRED')
    return {
      en: "Check this machine's clock. If that is right, see: kubevet explain tls/certificate-expired",
      zh: '请先检查本机时间。如果时间正确，请查看：kubevet explain tls/certificate-expired',
    };
  if (/CERT|UNABLE_TO/.test(code))
    return {
      en: 'If a private CA issued its certificate, give that CA with --ca-file; Rancher shows it in the setting cacerts.',
      zh: '如果证书由私有 CA 签发，请用 --ca-file 指定该 CA（见 Rancher 的 cacerts 设置）。',
    };
  if (!isRancher || hasStatus(error, 200, 404))
    return {
      en: 'It does not seem to be Rancher. Give a kubeconfig downloaded from Rancher, or --server; or give --all-contexts to check every context.',
      zh: '它看起来不是 Rancher。请使用从 Rancher 下载的 kubeconfig 或指定 --server；要检查全部 context，请加 --all-contexts。',
    };
  if (hasStatus(error, 401, 403))
    return {
      en: 'The token has expired, or is scoped to one cluster. Create one without a scope under Account & API Keys.',
      zh: 'token 已过期，或只限于某个集群。请在“账号 & API 密钥”中创建不限作用范围的密钥。',
    };
  return {
    en: 'Check the address, or try a longer --timeout. If Rancher is down, run kubevet cluster with the kubeconfig of its own cluster.',
    zh: '请检查地址，或加大 --timeout。如果是 Rancher 本身故障，请用 local 集群自己的 kubeconfig 运行 kubevet cluster。',
  };
}

function contextMembers(config: Kubeconfig, names: readonly string[], options: RosterOptions): Member[] {
  const { kubeconfig, env = process.env } = options;
  return names.map((name) => ({
    name,
    target: () => targetOf(config, name, env),
    connection: connectionOf({ kubeconfig, context: name }),
  }));
}

/** A context is matched by its address: its name may be that of another Rancher's cluster. */
function withContexts(
  members: Member[],
  server: string,
  config: Kubeconfig | undefined,
  options: RosterOptions,
): Member[] {
  const contexts = new Map(
    [...(config?.contexts ?? [])].map(([name, { cluster }]) => [
      config?.clusters.get(cluster ?? '')?.server?.replace(/\/+$/, ''),
      name,
    ]),
  );
  const connectionTo = (id: string | undefined): Connection => {
    const context = contexts.get(`${server}/k8s/clusters/${id}`);
    return context ? connectionOf({ kubeconfig: options.kubeconfig, context }) : { lacksContext: true };
  };
  return members.map((member) => {
    const connection = connectionTo(member.rancher?.id);
    const downstream = member.rancher?.id === 'local' ? undefined : connection;
    return { ...member, connection, sides: { rancher: connectionTo('local'), downstream } };
  });
}

/** The clusters to check. */
export async function rosterOf(options: RosterOptions): Promise<Roster> {
  checkChoice(options);
  const { env = process.env, timeout = USUAL_SILENCE, caFile } = options;
  const config = options.server === undefined ? loadKubeconfig(options) : undefined;
  const contexts = [...(config?.contexts.keys() ?? [])];
  if (config && options.allContexts) return { members: contextMembers(config, contexts, options) };

  const target = await (config
    ? configuredServer(config, options, env)
    : namedServer(options.server ?? '', options, env));
  if (caFile) target.cluster = { ...target.cluster, 'certificate-authority-data': btoa(await readAuthority(caFile)) };
  const server = addressOf(target);
  const client = new ApiClient(target, { env, timeout });
  const members = await rancherClusters(client).catch(asRequestError).finally(client.close);
  if (!(members instanceof Error)) return { server, members: withContexts(members, server, config, options) };

  const rancher = config && rancherOf(config, target.context);
  const { en, zh } = wayOut(members, !config || rancher !== undefined);
  if (config && rancher && !options.tokenFile && hasStatus(members, 401, 403)) {
    const reason = {
      en: `Rancher refused to list its clusters, so only those in the kubeconfig were tried. ${en}`,
      zh: `Rancher 拒绝列出集群，因此只检查了 kubeconfig 中的集群。${zh}`,
    };
    const own = contexts.filter((name) => rancherOf(config, name) === rancher);
    return { server, members: contextMembers(config, own, options), gap: { source: `${server}/v3/clusters`, reason } };
  }
  const detail = members.message.slice(0, 200);
  throw new InputError({
    en: `Cannot list the clusters of ${server} (${detail}). ${en}`,
    zh: `无法获取 ${server} 的集群列表（${detail}）。${zh}`,
  });
}
