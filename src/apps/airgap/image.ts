import { InputError } from '../../text/input-error.js';

export interface Image {
  /** As the list has it. */
  written: string;
  /** `docker.io` where the list names none. */
  host: string;
  /** As `rancher/shell` or `library/busybox`. */
  repository: string;
  /** A digest if there is one, as a runtime would pull it; else the tag. */
  version: string;
  /** What needs it, as rancher-images-sources.txt says. */
  sources: string[];
}

const HOST = /^(?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(?::\d{1,5})?$/i;
const COMPONENT = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^(?:sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})$/;
const LONGEST_NAME = 600;

export const isRepository = (path: string): boolean => path.split('/').every((part) => COMPONENT.test(part));
export const isDigest = ({ version }: Pick<Image, 'version'>): boolean => version.includes(':');
export const canonicalHost = (host: string): string =>
  host.toLowerCase().replace(/^(?:index|registry-1)\.docker\.io$/, 'docker.io');

/** By the distribution specification's grammar. Undefined for what is no image's name. */
export function parseImage(written: string, sources: string[] = []): Image | undefined {
  if (written.length > LONGEST_NAME) return undefined;
  const [, name = '', tag, digest] =
    /^(.+?)(?::([^:/@]+))?(?:@([^@]+))?$/.exec(written.replace(/^(?:oci|docker):\/\//, '')) ?? [];
  const [first = '', ...rest] = name.split('/');
  const hasHost = rest.length > 0 && /[.:A-Z]|^localhost$/.test(first);
  const host = hasHost ? canonicalHost(first) : 'docker.io';
  const path = hasHost ? rest.join('/') : name;
  if (!HOST.test(host) || !isRepository(path) || (tag && !TAG.test(tag)) || (digest && !DIGEST.test(digest)))
    return undefined;
  const repository = host === 'docker.io' && !path.includes('/') ? `library/${path}` : path;
  return { written, host, repository, version: digest ?? tag ?? 'latest', sources };
}

export const fullName = (image: Image): string =>
  `${image.host}/${image.repository}${isDigest(image) ? '@' : ':'}${image.version}`;

/** The last part of its repository, as `rke2-runtime`. */
export const shortName = ({ repository }: Image): string => repository.slice(repository.lastIndexOf('/') + 1);

/** Each image once, as it was first written, with all its sources. */
export function distinct<T extends Image>(images: readonly T[]): T[] {
  const byName = new Map<string, T>();
  for (const image of images) {
    const first = byName.get(fullName(image));
    byName.set(
      fullName(image),
      first ? { ...first, sources: [...new Set([...first.sources, ...image.sources])] } : image,
    );
  }
  return [...byName.values()];
}

export interface Platform {
  os: string;
  architecture: string;
  variant?: string | undefined;
}

const ARCHITECTURES = ['amd64', 'arm64', 'arm', 's390x', 'ppc64le', 'riscv64', '386'];
const AS_UNAME_SAYS: Record<string, string> = {
  x86_64: 'amd64',
  'x86-64': 'amd64',
  aarch64: 'arm64',
  armhf: 'arm/v7',
  armv7l: 'arm/v7',
};

/** From `arm64`, `aarch64`, `arm/v7` or `windows/amd64`. */
export function parsePlatform(typed = 'amd64'): Platform {
  const [, os = 'linux', machine = ''] = /^(?:(linux|windows)[/-])?(.*)/.exec(typed.toLowerCase()) ?? [];
  const [architecture = '', variant] = (
    Object.hasOwn(AS_UNAME_SAYS, machine) ? (AS_UNAME_SAYS[machine] as string) : machine
  ).split('/');
  if (ARCHITECTURES.includes(architecture) && /^v\d$/.test(variant ?? 'v8')) return { os, architecture, variant };
  throw new InputError({
    en: `--arch cannot be "${typed}". Choose from ${ARCHITECTURES.join(', ')}.`,
    zh: `--arch 不能是“${typed}”。可选值：${ARCHITECTURES.join('、')}。`,
  });
}

export const platformName = ({ os, architecture, variant }: Platform): string =>
  [os, architecture, variant].filter(Boolean).join('/');
