import { Screen, type ScreenOptions } from '../../report/screen.js';
import { printable } from '../../text/clean.js';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import type { RegistryCheck } from './check.js';
import type { Files, Step } from './handover.js';
import { fullName } from './image.js';
import type { Plan } from './plan.js';

export interface Presentation extends ScreenOptions {
  language: Language;
  /** Where the files were written, if they were. */
  folder: string | undefined;
}

const MOST_UNKNOWN = 10;
const PRODUCTS = { rancher: 'Rancher', rke2: 'RKE2', k3s: 'K3s', 'cert-manager': 'cert-manager' };

const imagesIn = (count: number): string => `${count} image${count === 1 ? '' : 's'}`;

function writeSteps(screen: Screen, steps: readonly Step[], { language, folder }: Presentation): void {
  const inFolder = printable(folder ?? '');
  const heading = folder
    ? { en: `Steps, from the folder ${inFolder}`, zh: `步骤（在目录 ${inFolder} 中执行）` }
    : { en: 'Steps', zh: '步骤' };
  screen.heading('', heading[language]);
  for (const [i, { why, run }] of steps.entries()) {
    const lead = `  ${i + 1}. `;
    screen.text(lead, why[language]);
    if (run) screen.command(' '.repeat(lead.length + 2), run);
  }
}

function checkHeadline({ registry, platform, checked, present, missing, unknown }: RegistryCheck): Reason {
  if (present === checked)
    return {
      en: `${registry} has everything for ${platform}: ${imagesIn(checked)}.`,
      zh: `${registry} 里 ${platform} 的 ${checked} 个镜像齐全。`,
    };
  return {
    en: `Of ${imagesIn(checked)} for ${platform} in ${registry}: ${missing.length} missing, ${unknown.length} unknown, ${present} present.`,
    zh: `${registry} 里 ${platform} 的 ${checked} 个镜像：缺少 ${missing.length} 个，无法确认 ${unknown.length} 个，已有 ${present} 个。`,
  };
}

export function renderCheck(check: RegistryCheck, steps: readonly Step[], options: Presentation): string {
  const screen = new Screen(options);
  const say = (text: Reason): string => text[options.language];
  const byReason = (heading: Reason, items: RegistryCheck['unknown'], most: number): void => {
    for (const reason of new Set(items.map((item) => item.reason))) {
      const alike = items.filter((item) => item.reason === reason);
      screen.heading('', `${say(heading)}${reason}`);
      for (const { image } of alike.slice(0, most)) screen.command('  ', image);
      const more = alike.length - most;
      if (more > 0)
        screen.text(
          '  ',
          say({ en: `and ${more} more; -o json lists them`, zh: `另有 ${more} 个，可用 -o json 查看` }),
          screen.paint.dim,
        );
    }
  };
  screen.text('', say(checkHeadline(check)), screen.paint.bold);
  byReason({ en: 'Missing: ', zh: '缺少：' }, check.missing, Number.POSITIVE_INFINITY);
  byReason({ en: 'Unknown: ', zh: '无法确认：' }, check.unknown, MOST_UNKNOWN);
  if (check.elsewhere.length)
    screen.heading(
      '',
      say({
        en: 'Present under another path. A mirror will not find these: name them so in their chart',
        zh: '存在，但路径不同。通过 Mirror 拉不到，需要在 Chart 里写明该路径',
      }),
    );
  for (const { image, repository } of check.elsewhere) screen.text('  ', `${image} → ${repository}`);
  screen.gap();
  if (check.missing.length && options.folder) writeSteps(screen, steps, options);
  else if (check.missing.length)
    screen.text(
      '',
      say({
        en: 'Add --write FOLDER for the missing ones as input for skopeo and Hauler.',
        zh: '加 --write 目录，可把缺少的镜像写成 skopeo 和 Hauler 的输入文件。',
      }),
    );
  if (check.checked > 1 && check.missing.filter(({ code }) => code === 'absent').length === check.checked) {
    screen.gap();
    screen.text(
      '',
      say({
        en: 'None was found. If they are in a project or folder, give it too: --registry HOST/PREFIX.',
        zh: '一个都没找到。如果镜像放在某个项目或路径下，请一并写上：--registry 主机/前缀。',
      }),
    );
  }
  return screen.toString();
}

function writeImages(screen: Screen, { images }: Plan, { language, folder }: Presentation): void {
  const unlisted = { en: "Needed, though the releases' lists leave them out", zh: '官方列表里没有、但同样需要的镜像' };
  const groups = [
    ...Object.entries(folder ? {} : PRODUCTS).map(([product, name]) => ({
      name,
      own: images.filter(({ neededBy, isListed }) => isListed && neededBy === product),
    })),
    { name: unlisted[language], own: images.filter(({ isListed }) => !isListed) },
  ];
  for (const { name, own } of groups.filter((group) => group.own.length)) {
    screen.heading('', `${name} (${own.length})`);
    for (const image of own) screen.command('  ', fullName(image));
  }
}

/** `settings` is empty when no registry was named. */
export function renderPlan(plan: Plan, steps: readonly Step[], settings: Files, options: Presentation): string {
  const screen = new Screen(options);
  const say = (text: Reason): string => text[options.language];
  const { rancher, rke2, k3s, cni, architecture, images } = plan;
  const parts = [rancher ? `Rancher ${rancher}` : [], rke2 ? `RKE2 ${rke2}` : `K3s ${k3s}`, cni, architecture].flat();
  screen.text(
    '',
    say({
      en: `${imagesIn(images.length)} for ${parts.join(', ')}.`,
      zh: `${parts.join('、')} 共需要 ${images.length} 个镜像。`,
    }),
    screen.paint.bold,
  );
  writeImages(screen, plan, options);
  screen.gap();
  const notes = [
    ...plan.notes,
    !Object.keys(settings).length && {
      en: 'Add --registry HOST for registries.yaml and the other settings that the steps name.',
      zh: '加 --registry 主机，可生成下面步骤中用到的 registries.yaml 等配置。',
    },
    !options.folder && {
      en: 'Add --write FOLDER to get the files that the steps use.',
      zh: '加 --write 目录，可写出下面步骤要用的文件。',
    },
  ];
  for (const note of notes) if (note) screen.text('! ', say(note), screen.paint.yellow);
  writeSteps(screen, steps, options);
  // Wrapping would break YAML.
  const shown = Object.entries(options.folder ? {} : settings).filter(([name]) => name.endsWith('.yaml'));
  return screen + shown.map(([name, content]) => `\n${screen.paint.bold(`# ${name}`)}\n${content}`).join('');
}
