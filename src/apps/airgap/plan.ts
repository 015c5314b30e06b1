import { InputError, type Reason } from '../../text/input-error.js';
import { distinct, fullName, type Image, parseImage } from './image.js';
import type { ImageList } from './image-list.js';
import { type Asset, addressOfAsset, minorOf, tagOf, type Wanted } from './release.js';
import {
  assetsLacking,
  hasSources,
  type Listed,
  rancherImages,
  rke2Images,
  sortLists,
  versionListed,
} from './selection.js';

export interface PlannedImage extends Image {
  neededBy: 'rancher' | 'rke2' | 'k3s' | 'cert-manager';
  /** False for one that none of the lists names. */
  isListed: boolean;
}

export interface Plan extends Wanted {
  images: PlannedImage[];
  notes: Reason[];
}

/** The versions that the lists tell, where no flag does. */
function settled(asked: Wanted, listed: Listed): Wanted {
  const rancher = versionListed('rancher', listed, asked.rancher);
  const rke2 = asked.k3s && !asked.rke2 ? undefined : versionListed('rke2', listed, asked.rke2);
  if (rke2 && asked.k3s)
    throw new InputError({
      en: '--rke2 and --k3s do not go together. Make one plan for each.',
      zh: '--rke2 和 --k3s 不能同时使用。请分别生成计划。',
    });
  if (rke2 || asked.k3s) return { ...asked, rancher, rke2, cni: rke2 ? asked.cni : [] };
  throw new InputError({
    en: 'Say which Kubernetes to plan for, as in: kubevet airgap plan --rancher v2.9.3 --rke2 v1.30.5+rke2r1 --download. For K3s, give --k3s v1.30.5+k3s1.',
    zh: '请指定 Kubernetes 版本，例如：kubevet airgap plan --rancher v2.9.3 --rke2 v1.30.5+rke2r1 --download。K3s 请用 --k3s v1.30.5+k3s1。',
  });
}

function lackError(assets: readonly Asset[]): InputError {
  const addresses = assets.map((asset) => `\n  ${addressOfAsset(asset)}`).join('');
  return new InputError({
    en: `These lists are needed. Add --download, or fetch them elsewhere and give them with --images:${addresses}`,
    zh: `还需要以下镜像列表。请加 --download，或在别处下载后用 --images 指定：${addresses}`,
  });
}

/** Its start-up check ran in the ctl image until 1.14, which has both. */
function certManagerNames(version: string): string[] {
  const minor = minorOf(version);
  const parts = [
    'controller',
    'webhook',
    'cainjector',
    'acmesolver',
    minor <= 14 ? 'ctl' : [],
    minor >= 14 ? 'startupapicheck' : [],
  ];
  return parts.flat().map((part) => `quay.io/jetstack/cert-manager-${part}:${version}`);
}

function notesOn(
  { rancher, rke2, k3s, certManager, architecture }: Wanted,
  listed: Listed,
  isInstallerListed: boolean,
): Reason[] {
  if (!rancher) return [];
  const notes = [
    !isInstallerListed && {
      en: `The list of Rancher ${rancher} lacks the installer of ${rke2 ?? k3s}, so it was added. Offline, Rancher offers only the Kubernetes versions that it was released with: see that this one is among them.`,
      zh: `Rancher ${rancher} 的列表里没有 ${rke2 ?? k3s} 的 installer 镜像，已补上。离线环境下 Rancher 只提供其发布时内置的 Kubernetes 版本，请确认其中包含该版本。`,
    },
    !hasSources(listed.rancher) && {
      en: 'rancher-images.txt does not say what needs each image, so those of every optional chart are kept. Give rancher-images-sources.txt for a much shorter list.',
      zh: 'rancher-images.txt 没有标明每个镜像的用途，因此保留了所有可选 Chart 的镜像。改用 rancher-images-sources.txt 可以大幅缩短列表。',
    },
    !certManager && {
      en: 'No list has cert-manager, which Rancher needs unless you bring your own certificate. Add it with --cert-manager VERSION.',
      zh: '各列表都不含 cert-manager；除非使用自己的证书，否则 Rancher 需要它。可用 --cert-manager 版本号 加入。',
    },
    architecture !== 'amd64' && {
      en: `Rancher has one list for all architectures, and some of its images may not exist for ${architecture}.`,
      zh: `Rancher 的列表不区分架构，其中个别镜像可能没有 ${architecture} 版本。`,
    },
  ];
  return notes.filter((note) => note !== false);
}

/** The images of one installation. Without `download`, a list that is lacking is an error that names it. */
export async function planImages(
  asked: Wanted,
  given: readonly ImageList[],
  download?: (assets: readonly Asset[]) => Promise<ImageList[]>,
): Promise<Plan> {
  const atHand = sortLists(given, asked.architecture);
  const needed = assetsLacking(atHand, settled(asked, atHand));
  if (needed.length && !download) throw lackError(needed);
  const listed = sortLists([...given, ...((await download?.(needed)) ?? [])], asked.architecture);
  const wanted = settled(asked, listed);
  const { rancher, rke2, k3s = '', certManager } = wanted;
  const distro = rke2 ? 'rke2' : 'k3s';

  const names = new Set(Object.values(listed).flat().map(fullName));
  const named = (written: string[]): Image[] => written.flatMap((one) => parseImage(one) ?? []);
  // Rancher's agent unpacks RKE2 or K3s from this image, which is therefore in neither's own list.
  const installer = named(rancher ? [`rancher/system-agent-installer-${distro}:${tagOf(rke2 ?? k3s)}`] : []);
  const parts: [PlannedImage['neededBy'], Image[]][] = [
    [distro, rke2 ? rke2Images(listed.rke2, wanted) : listed.k3s],
    ['rancher', [...installer, ...rancherImages(listed.rancher, wanted)]],
    ['cert-manager', named(certManager ? certManagerNames(certManager) : [])],
  ];
  const images = parts.flatMap(([neededBy, own]) =>
    own.map((image) => ({ ...image, neededBy, isListed: names.has(fullName(image)) })),
  );
  const isInstallerListed = installer.every((image) => names.has(fullName(image)));
  return { ...wanted, images: distinct(images), notes: notesOn(wanted, listed, isInstallerListed) };
}
