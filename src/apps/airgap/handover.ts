// What kubevet hands to the programs that copy images. Both take every platform, because copying one would replace a
// tag that other nodes may be using.
import { stringify } from 'yaml';
import type { Reason } from '../../text/input-error.js';
import { fullName, type Image } from './image.js';
import { baseOf, type RegistryAddress } from './registry-address.js';

export interface Step {
  why: Reason;
  run?: string;
}

/** Files by name. */
export type Files = Record<string, string>;

export const copyFileNames = (stem: string): [string, string, string] => [
  `${stem}.txt`,
  `${stem}-skopeo.yaml`,
  `${stem}-hauler.yaml`,
];

/** Go's YAML reads a bare 1.10 or 1_0 as a number. */
export const asYaml = (value: unknown): string =>
  stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false });

function skopeoInput(images: readonly Image[]): object {
  const hosts = new Map<string, { images: Map<string, string[]> }>();
  for (const { host, repository, version } of images) {
    const entry = hosts.get(host) ?? { images: new Map<string, string[]>() };
    entry.images.set(repository, [...(entry.images.get(repository) ?? []), version]);
    hosts.set(host, entry);
  }
  return hosts;
}

/** A plain list, the input of `skopeo sync`, and a manifest for `hauler store sync`. */
export function copyFiles(images: readonly Image[], stem: string): Files {
  const [list, skopeo, hauler] = copyFileNames(stem);
  return {
    // As Rancher's own lists have them, for its save and load scripts.
    [list]: images.map((image) => `${fullName(image).replace(/^docker\.io\//, '')}\n`).join(''),
    [skopeo]: asYaml(skopeoInput(images)),
    [hauler]: asYaml({
      apiVersion: 'content.hauler.cattle.io/v1',
      kind: 'Images',
      metadata: { name: stem },
      spec: { images: images.map((image) => ({ name: fullName(image) })) },
    }),
  };
}

const word = (text: string): string => (/^[\w./:-]+$/.test(text) ? text : `'${text}'`);

/** How to carry the images across, from the folder that holds the files. */
export function copySteps(images: readonly Image[], stem: string, registry: RegistryAddress | undefined): Step[] {
  const [, skopeo, hauler] = copyFileNames(stem);
  const base = registry ? baseOf(registry) : 'REGISTRY';
  const plain = (flag: string): string => (registry?.isPlain ? ` ${flag}` : '');
  // Without --scoped, skopeo keeps only the last part of a name; with it, the part below the folder that it is given.
  const pushes = [...new Set(images.map(({ host }) => host))].map(
    (host) =>
      `skopeo sync --all --scoped${plain('--dest-tls-verify=false')} --src dir --dest docker ${word(`${stem}/${host}`)} ${word(base)}`,
  );
  return [
    {
      why: {
        en: 'On a machine with internet access, fetch the images with skopeo, or with Hauler.',
        zh: '在能联网的机器上，用 skopeo 或 Hauler 下载镜像。',
      },
      run: [
        `skopeo sync --all --scoped --src yaml --dest dir ${skopeo} ${stem}`,
        `# hauler store sync -f ${hauler} && hauler store save`,
      ].join('\n'),
    },
    {
      why: {
        en: 'Carry the folder across, and push them to the registry. A tag that it already has is replaced.',
        zh: '把该目录拷入内网，再推送到镜像仓库。仓库里已有的同名标签会被覆盖。',
      },
      run: [
        ...pushes,
        `# hauler store load && hauler store copy${plain('--plain-http')} ${word(`registry://${base}`)}`,
      ].join('\n'),
    },
  ];
}
