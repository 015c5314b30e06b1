import { BlockList, isIP } from 'node:net';
import { InputError } from '../../text/input-error.js';

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');
export const portOf = ({ port, protocol }: URL): number =>
  Number(port) || ({ 'https:': 443, 'http:': 80 }[protocol] ?? 1080);

export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

function isInRange(host: string, range: string): boolean {
  const [network = '', bits] = range.split('/');
  const version = isIP(network);
  const most = version === 4 ? 32 : 128;
  const prefix = Number(bits ?? most);
  if (!version || version !== isIP(host) || !Number.isInteger(prefix) || prefix < 0 || prefix > most) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, prefix, family);
  return list.check(host, family);
}

/** One entry of NO_PROXY, as Go reads it: an address, a range, or a domain with its subdomains; each may have a port. */
function isExempt(server: URL, entry: string): boolean {
  const host = hostOf(server);
  if (entry === '*' || isInRange(host, entry)) return true;
  const [, name = entry, port] = /^\[?(.*?)\]?:(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(server)) return false;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function fromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toLowerCase()];
  const exempt = read('NO_PROXY')?.toLowerCase().split(',') ?? [];
  if (isLoopback(server) || exempt.some((entry) => entry.trim() && isExempt(server, entry.trim()))) return undefined;
  return read(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
}

/** The proxy that kubectl would use: the kubeconfig's, else the environment's. */
export function proxyFor(server: URL, configured: string | null | undefined, env: NodeJS.ProcessEnv): URL | undefined {
  const given = configured || fromEnvironment(server, env);
  if (!given) return undefined;
  const whole = given.includes('://') ? given : `http://${given}`;
  if (/^(?:https?|socks5h?):/i.test(whole) && URL.canParse(whole)) return new URL(whole);
  const setting = configured ? 'proxy-url' : 'HTTPS_PROXY';
  throw new InputError({
    en: `${setting} is not an http://, https:// or socks5:// address. Correct it, or unset it.`,
    zh: `${setting} 不是 http://、https:// 或 socks5:// 地址。请修正或取消该设置。`,
  });
}
