// Lists are told apart by what they hold, since people rename and join them.
import { basename } from 'node:path';
import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { distinct, type Image, shortName } from './image.js';
import type { ImageList } from './image-list.js';
import { type Asset, EXTRA_SETS, releaseOf, rke2Asset, setsOf, type Wanted } from './release.js';

export type Listed = Record<Asset['product'], Image[]>;

/** For each of RKE2's sets, by scripts/build-images: an image that proves it is listed, and all that are its own. */
const SETS: Record<string, { proof: RegExp; own?: RegExp }> = {
  core: { proof: /^rke2-runtime$/ },
  canal: { proof: /^hardened-calico$/, own: /^hardened-(?:calico|flannel)$/ },
  calico: { proof: /calico-operator$/, own: /^mirrored-calico-/ },
  cilium: { proof: /cilium-cilium$/, own: /^mirrored-cilium-|^hardened-cni-plugins$/ },
  flannel: { proof: /^hardened-flannel$/, own: /^hardened-(?:flannel|cni-plugins)$/ },
  multus: { proof: /multus/, own: /multus|whereabouts|sriov|^hardened-cni-plugins$/ },
  vsphere: { proof: /vsphere/, own: /vsphere|^(?:mirrored-sig-storage|hardened)-(?:csi-|livenessprobe)/ },
  harvester: { proof: /^harvester-/, own: /^harvester-|longhornio-csi-|kube-vip/ },
  traefik: { proof: /traefik$/ },
  'ingress-nginx': { proof: /^nginx-ingress-controller$/ },
};

/** The sources in rancher-images-sources.txt that every installation has: Rancher itself, and the charts it installs. */
const ALWAYS_INSTALLED =
  /^(?:rancher|core|fleet(?:-agent|-crd)?|rancher-(?:webhook|operator|turtles|provisioning-capi)|system-upgrade-controller|remotedialer-proxy)$/;
/** What Rancher runs without a chart of its own, whichever source a release files it under. */
const RANCHERS_OWN = /^(?:shell|machine|system-agent|kube-api-auth|kubectl)$/;
/** Rancher's list has these for every Kubernetes version that it supports. */
const OF_ONE_KUBERNETES =
  /^(?:hardened-|rke2-|k3s-|system-agent-installer-|klipper-|mirrored-(?:calico|cilium)-|hyperkube$|rke-tools$|nginx-ingress-controller$)/;

const has = (images: readonly Image[], name: RegExp): boolean => images.some((image) => name.test(shortName(image)));
const chartsOf = ({ sources }: Image): string[] => sources.map((source) => source.split(':')[0] as string);

function productOf({ images, source }: ImageList): keyof Listed | undefined {
  if (has(images, /^rancher(?:-agent)?$/)) return 'rancher';
  if (has(images, /^local-path-provisioner$/) && !has(images, /^rke2-runtime$/)) return 'k3s';
  const [, named] = /^(rancher|rke2|k3s)-images/.exec(basename(source)) ?? [];
  return (
    (named as keyof Listed | undefined) ??
    (Object.values(SETS).some(({ proof }) => has(images, proof)) ? 'rke2' : undefined)
  );
}

export function sortLists(lists: readonly ImageList[], architecture: string): Listed {
  const listed: Listed = { rancher: [], rke2: [], k3s: [] };
  const architectureOf = ({ source }: ImageList): string =>
    /\.linux-([a-z0-9]+)/.exec(basename(source))?.[1] ?? architecture;
  const fitting = lists.filter((list) => architectureOf(list) === architecture);
  for (const list of fitting) {
    const product = productOf(list);
    if (!product)
      throw new InputError({
        en: `${list.source} is not a list of a Rancher, RKE2 or K3s release. Give a list of your own to "kubevet airgap check" instead.`,
        zh: `${list.source} 不是 Rancher、RKE2 或 K3s 发布的镜像列表。自己的列表请交给 kubevet airgap check。`,
      });
    listed[product] = distinct([...listed[product], ...list.images]);
  }
  const other = lists.find((list) => !fitting.includes(list));
  if (!other || listed.rke2.length) return listed;
  throw new InputError({
    en: `${other.source} is not for ${architecture}. Give --arch ${architectureOf(other)}, or the list for ${architecture}.`,
    zh: `${other.source} 不是 ${architecture} 架构的列表。请加 --arch ${architectureOf(other)}，或换用 ${architecture} 的列表。`,
  });
}

/** The version that a product's lists are of, which must be the one that was asked for. */
export function versionListed(
  product: 'rancher' | 'rke2',
  listed: Listed,
  asked: string | undefined,
): string | undefined {
  const marker = product === 'rancher' ? 'rancher' : 'rke2-runtime';
  const found = listed[product].filter((image) => shortName(image) === marker).map(({ version }) => releaseOf(version));
  const versions = [...new Set([asked ?? [], found].flat())];
  if (versions.length < 2) return versions[0];
  throw new InputError({
    en: `The lists are for ${product} ${found.join(' and ')}${asked ? `, and --${product} says ${asked}` : ''}. Give the lists of one version.`,
    zh: `镜像列表对应 ${product} ${found.join('、')}${asked ? `，而 --${product} 指定的是 ${asked}` : ''}。请只提供同一个版本的列表。`,
  });
}

/** The lists that are still needed. */
export function assetsLacking(listed: Listed, wanted: Wanted): Asset[] {
  const { rancher, rke2, k3s, architecture } = wanted;
  const isListed = (set: string): boolean =>
    has(listed.rke2, SETS[set]?.proof as RegExp) && (set !== 'flannel' || has(listed.rke2, /^hardened-cni-plugins$/));
  return [
    rancher && !listed.rancher.length
      ? [{ product: 'rancher', version: rancher, file: 'rancher-images-sources.txt' } as const]
      : [],
    rke2 ? setsOf(wanted).flatMap((set) => (isListed(set) ? [] : rke2Asset(set, rke2, architecture))) : [],
    k3s && !listed.k3s.length ? [{ product: 'k3s', version: k3s, file: 'k3s-images.txt' } as const] : [],
  ].flat();
}

/** Leaves out only what is known to belong to a set that is not wanted, so that a new image is kept. */
export function rke2Images(images: readonly Image[], wanted: Wanted): Image[] {
  const sets = setsOf(wanted);
  return images.filter((image) => {
    const owners = Object.keys(SETS).filter((set) => SETS[set]?.own?.test(shortName(image)));
    return !owners.length || owners.some((set) => sets.includes(set));
  });
}

export const hasSources = (images: readonly Image[]): boolean => images.some(({ sources }) => sources.length);

/** What Rancher itself needs. Without sources, its optional charts cannot be told from the rest, and are kept. */
export function rancherImages(images: readonly Image[], { extras }: Wanted): Image[] {
  const charts = [...new Set(images.flatMap(chartsOf))];
  const stranger = extras.find((name) => !EXTRA_SETS.includes(name) && !charts.includes(name));
  if (stranger !== undefined && (hasSources(images) || !images.length)) {
    const hint = didYouMean(stranger, [...EXTRA_SETS, ...charts]);
    throw new InputError({
      en: `--with cannot be "${stranger}". Give one of ${EXTRA_SETS.join(', ')}, or a chart that rancher-images-sources.txt names.${hint.en}`,
      zh: `--with 不能是“${stranger}”。可选 ${EXTRA_SETS.join('、')}，或 rancher-images-sources.txt 中出现的 Chart 名。${hint.zh}`,
    });
  }
  const isChosen = (chart: string): boolean => extras.includes(chart.replace(/-crd$/, ''));
  return images.filter((image) => {
    const [name, own] = [shortName(image), chartsOf(image)];
    if (own.some(isChosen)) return true;
    if (OF_ONE_KUBERNETES.test(name)) return false;
    return (
      !own.length ||
      own.some((chart) => ALWAYS_INSTALLED.test(chart) || (chart === 'system' && RANCHERS_OWN.test(name)))
    );
  });
}
