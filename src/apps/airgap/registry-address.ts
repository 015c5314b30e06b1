import { InputError } from '../../text/input-error.js';
import { canonicalHost, type Image, isRepository } from './image.js';

export interface RegistryAddress {
  /** As `https://registry.example.com:5000`. */
  origin: string;
  /** With its port. */
  host: string;
  /** The project or folder that every image is below; empty for none. */
  prefix: string;
  isPlain: boolean;
}

/** From `host[:port][/prefix]`, with or without a scheme. HTTPS unless it says otherwise. */
export function parseRegistry(typed: string): RegistryAddress {
  const whole = typed.includes('://') ? typed : `https://${typed}`;
  const url = /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.username || url?.password)
    throw new InputError({
      en: '--registry must not hold a password. Use docker login, or --username with --password-stdin.',
      zh: '--registry 里不能带密码。请使用 docker login，或 --username 加 --password-stdin。',
    });
  const prefix = url?.pathname.replace(/^\/+(?:v2(?:\/|$))?/, '').replace(/\/+$/, '') ?? '';
  if (!url || url.search || !/^[\w.:[\]-]+$/.test(url.host) || (prefix && !isRepository(prefix)))
    throw new InputError({
      en: `--registry cannot be "${typed}". Give HOST[:PORT][/PREFIX], such as registry.example.com:5000, with http:// before it for plain HTTP.`,
      zh: `--registry 不能是“${typed}”。格式为 主机[:端口][/前缀]，如 registry.example.com:5000；HTTP 仓库请在前面加 http://。`,
    });
  return { origin: url.origin, host: url.host, prefix, isPlain: url.protocol === 'http:' };
}

/** What an image's name begins with in this registry. */
export const baseOf = ({ host, prefix }: RegistryAddress): string => (prefix ? `${host}/${prefix}` : host);

/**
 * The repositories that may hold an image. The first is where a mirror in registries.yaml looks, and where Hauler puts
 * it. A second is where pushing the name as it was written puts it.
 */
export function repositoriesOf({ host, repository, written }: Image, registry: RegistryAddress): string[] {
  const below = (path: string): string => (registry.prefix ? `${registry.prefix}/${path}` : path);
  if (host === canonicalHost(registry.host)) return [repository.startsWith(below('')) ? repository : below(repository)];
  const bare = written.includes('library/') ? repository : repository.replace(/^library\//, '');
  const asWritten = host === 'docker.io' ? bare : `${host}/${repository}`;
  return [...new Set([repository, asWritten])].filter(isRepository).map(below);
}
