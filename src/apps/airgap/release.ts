import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { asRequestError, ConnectionError } from '../../transport/kubernetes/api-error.js';
import { savedText } from '../fleet/given-files.js';
import { type ImageList, parseImageList } from './image-list.js';
import { connectionReason, WebClient, type WebOptions } from './web-client.js';

export type Product = 'rancher' | 'rke2' | 'k3s' | 'cert-manager';

/** What is to be installed. Versions are as their releases are tagged. */
export interface Wanted {
  rancher?: string | undefined;
  rke2?: string | undefined;
  k3s?: string | undefined;
  certManager?: string | undefined;
  architecture: string;
  /** RKE2's; empty for none. */
  cni: string[];
  /** More of RKE2's sets of images, and Rancher's charts. */
  extras: string[];
}

/** One of a release's lists. */
export interface Asset {
  product: Exclude<Product, 'cert-manager'>;
  version: string;
  file: string;
}

const CNIS = ['canal', 'calico', 'cilium', 'flannel', 'multus', 'none'];
export const EXTRA_SETS = ['vsphere', 'harvester', 'traefik', 'ingress-nginx'];

const VERSIONS: Record<Product, [form: RegExp, example: string]> = {
  rancher: [/^v2\.\d+\.\d+(?:-[a-z0-9.-]+)?$/, 'v2.9.3'],
  rke2: [/^v1\.\d+\.\d+(?:-rc\d+)?\+rke2r\d+$/, 'v1.30.5+rke2r1'],
  k3s: [/^v1\.\d+\.\d+(?:-rc\d+)?\+k3s\d+$/, 'v1.30.5+k3s1'],
  'cert-manager': [/^v1\.\d+\.\d+$/, 'v1.15.3'],
};
const REPOSITORIES = { rancher: 'rancher/rancher', rke2: 'rancher/rke2', k3s: 'k3s-io/k3s' };
const GITHUB = 'https://github.com';

/** The release that an image's tag stands for. */
export const releaseOf = (tag: string): string => tag.replace(/-(?=(?:rke2r|k3s)\d+$)/, '+');
export const tagOf = (version: string): string => version.replace('+', '-');
export const minorOf = (version: string): number => Number(version.split('.')[1]);

export function parseVersion(product: Product, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const [form, example] = VERSIONS[product];
  const version = releaseOf(typed.trim().toLowerCase().replace(/^v?/, 'v').replace('%2b', '+'));
  if (form.test(version)) return version;
  throw new InputError({
    en: `--${product} cannot be "${typed}". Give a whole version, such as ${example}.`,
    zh: `--${product} 不能是“${typed}”。请给出完整的版本号，如 ${example}。`,
  });
}

export function parseCni(typed = 'canal'): string[] {
  const names = typed
    .toLowerCase()
    .split(',')
    .map((name) => name.trim());
  const stranger = names.find((name) => !CNIS.includes(name));
  if (stranger === undefined && names.filter((name) => name !== 'multus').length === 1)
    return names.filter((name) => name !== 'none');
  const hint = didYouMean(stranger ?? '', CNIS);
  throw new InputError({
    en: `--cni cannot be "${typed}". Give canal, calico, cilium, flannel or none, with "multus," before it if you use that.${hint.en}`,
    zh: `--cni 不能是“${typed}”。可选 canal、calico、cilium、flannel 或 none；使用 Multus 时在前面加“multus,”。${hint.zh}`,
  });
}

/** RKE2's sets of images that are needed. The default ingress controller is in core, and changed in 1.36. */
export function setsOf({ rke2, cni, extras }: Wanted): string[] {
  const inCore = rke2 && minorOf(rke2) >= 36 ? 'traefik' : 'ingress-nginx';
  return ['core', ...cni, ...extras.filter((name) => EXTRA_SETS.includes(name) && name !== inCore)];
}

export const rke2Asset = (set: string, version: string, architecture: string): Asset => ({
  product: 'rke2',
  version,
  file: `rke2-images-${set}.linux-${architecture}.txt`,
});

export const addressOfAsset = ({ product, version, file }: Asset, mirror = GITHUB): string =>
  `${mirror.replace(/\/+$/, '')}/${REPOSITORIES[product]}/releases/download/${encodeURIComponent(version)}/${file}`;

async function fetchList(web: WebClient, address: string): Promise<ImageList> {
  const answer = await web.get(new URL(address), '*/*').catch(asRequestError);
  if (!(answer instanceof Error) && answer.status === 200) return parseImageList(await savedText(answer.body), address);
  const { en, zh } =
    answer instanceof ConnectionError
      ? connectionReason(answer)
      : {
          en: `HTTP ${answer.status}. Check the version and the architecture`,
          zh: `HTTP ${answer.status}。请检查版本号和架构`,
        };
  throw new InputError({
    en: `Cannot download ${address}: ${en}. You can also fetch it elsewhere and give it with --images.`,
    zh: `无法下载 ${address}：${zh}。也可以在别处下载后用 --images 指定。`,
  });
}

/** `mirror` stands in for https://github.com, with the same paths below it. */
export async function downloadLists(
  assets: readonly Asset[],
  mirror: string | undefined,
  options: WebOptions,
): Promise<ImageList[]> {
  if (mirror !== undefined && !(/^https?:\/\/[^@]+$/i.test(mirror) && URL.canParse(mirror)))
    throw new InputError({
      en: '--mirror must be an https:// or http:// address, without a password.',
      zh: '--mirror 必须是 https:// 或 http:// 地址，且不能带密码。',
    });
  const web = new WebClient(options);
  const lists: ImageList[] = [];
  try {
    for (const asset of assets) lists.push(await fetchList(web, addressOfAsset(asset, mirror)));
    return lists;
  } finally {
    web.close();
  }
}
