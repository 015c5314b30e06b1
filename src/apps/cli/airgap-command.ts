import { InputError } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { checkRegistry } from '../airgap/check.js';
import { refuseToReplace, writeFiles } from '../airgap/folder.js';
import { copyFileNames, copyFiles, copySteps } from '../airgap/handover.js';
import { distinct, fullName, parsePlatform } from '../airgap/image.js';
import { readImageLists } from '../airgap/image-list.js';
import type { Login } from '../airgap/login.js';
import { planImages } from '../airgap/plan.js';
import { renderCheck, renderPlan } from '../airgap/present.js';
import { parseRegistry } from '../airgap/registry-address.js';
import { type Asset, downloadLists, parseCni, parseVersion, type Wanted } from '../airgap/release.js';
import { settingFiles } from '../airgap/settings.js';
import { PLAN_STEM, stepsOf } from '../airgap/steps.js';
import { readAuthority, readSavedText } from '../fleet/given-files.js';
import { connectOptionsOf } from './cluster-command.js';
import { print, screenOptions } from './console.js';
import { concurrencyOf } from './fleet-concurrency.js';
import { asJson } from './reporting.js';
import { StatusLine } from './status-line.js';

interface AirgapFlags {
  registry?: string;
  images?: string[];
  arch?: string;
  caFile?: string;
  username?: string;
  write?: string;
  force?: boolean;
  timeout?: string;
  output?: 'text' | 'json';
  lang: Language;
}

export interface PlanFlags extends AirgapFlags {
  rancher?: string;
  rke2?: string;
  k3s?: string;
  cni?: string;
  certManager?: string;
  with?: string[];
  download?: boolean;
  mirror?: string;
}

export interface CheckFlags extends AirgapFlags {
  passwordStdin?: boolean;
  insecureSkipTlsVerify?: boolean;
  concurrency?: string;
}

const MISSING_STEM = 'missing';

const refusal = (en: string, zh: string): InputError => new InputError({ en, zh });

function wantedBy(flags: PlanFlags): Wanted {
  if (flags.k3s && flags.cni && flags.cni !== 'flannel')
    throw refusal(
      '--cni is for RKE2. K3s has Flannel built in; leave --cni out.',
      '--cni 只用于 RKE2。K3s 内置 Flannel，请去掉 --cni。',
    );
  if (flags.mirror && !flags.download)
    throw refusal(
      '--mirror is where --download fetches from. Add --download.',
      '--mirror 是 --download 的下载来源。请加上 --download。',
    );
  return {
    rancher: parseVersion('rancher', flags.rancher),
    rke2: parseVersion('rke2', flags.rke2),
    k3s: parseVersion('k3s', flags.k3s),
    certManager: parseVersion('cert-manager', flags.certManager),
    architecture: parsePlatform(flags.arch).architecture,
    cni: parseCni(flags.cni),
    extras: flags.with?.flatMap((names) => names.split(',')) ?? [],
  };
}

export async function runPlan(flags: PlanFlags): Promise<number> {
  const { lang: language, write: folder, username } = flags;
  const isJson = flags.output === 'json';
  const authority = flags.caFile === undefined ? undefined : await readAuthority(flags.caFile);
  const use =
    flags.registry === undefined ? undefined : { address: parseRegistry(flags.registry), username, authority };
  const { timeout } = connectOptionsOf(flags);
  const download = (assets: readonly Asset[]) => downloadLists(assets, flags.mirror, { authority, timeout });
  const plan = await planImages(
    wantedBy(flags),
    await readImageLists(flags.images ?? []),
    flags.download ? download : undefined,
  );
  const settings = use ? settingFiles(plan, use) : {};
  const files = { ...copyFiles(plan.images, PLAN_STEM), ...settings };
  if (folder && !flags.force) refuseToReplace(folder, Object.keys(files));
  if (folder) writeFiles(folder, files);
  const steps = stepsOf(plan, use);
  const { extras: _, images, notes, ...versions } = plan;
  print(
    isJson
      ? asJson({
          schemaVersion: 1,
          ...versions,
          images: images.map((one) => ({ image: fullName(one), neededBy: one.neededBy, listed: one.isListed })),
          notes: notes.map((note) => note[language]),
          steps: steps.map(({ why, run }) => ({ why: why[language], run })),
          files,
        })
      : renderPlan(plan, steps, settings, { ...screenOptions(), language, folder }),
  );
  return 0;
}

async function loginOf({ username: typed, passwordStdin, images }: CheckFlags): Promise<Login | undefined> {
  if (passwordStdin && images?.includes('-'))
    throw refusal(
      'Standard input cannot hold both the password and the list. Put the password in REGISTRY_PASSWORD.',
      '标准输入不能同时用于密码和镜像列表。请把密码放到 REGISTRY_PASSWORD 里。',
    );
  const username = typed ?? process.env.REGISTRY_USERNAME;
  const password = passwordStdin ? (await readSavedText('-')).replace(/\r?\n$/, '') : process.env.REGISTRY_PASSWORD;
  if (username && password) return { username, password };
  if (!typed && !passwordStdin && !password) return undefined;
  throw refusal(
    'A login needs a user (--username or REGISTRY_USERNAME) and a password (--password-stdin or REGISTRY_PASSWORD). Give both, or neither to use what docker login saved.',
    '登录需要用户名（--username 或 REGISTRY_USERNAME）和密码（--password-stdin 或 REGISTRY_PASSWORD）。请都提供；都不提供则使用 docker login 保存的凭据。',
  );
}

export async function runCheck(flags: CheckFlags): Promise<number> {
  const { lang: language, write: folder } = flags;
  const isJson = flags.output === 'json';
  if (!flags.registry || !flags.images)
    throw refusal(
      'Give a registry and a list, as in: kubevet airgap check --registry registry.example.com --images rancher-images.txt',
      '请指定镜像仓库和镜像列表，例如：kubevet airgap check --registry registry.example.com --images rancher-images.txt',
    );
  const registry = parseRegistry(flags.registry);
  const login = await loginOf(flags);
  const images = distinct((await readImageLists(flags.images)).flatMap((list) => list.images));
  if (folder && !flags.force) refuseToReplace(folder, copyFileNames(MISSING_STEM));
  // A folder that cannot be made is better known before hundreds of requests.
  if (folder) writeFiles(folder, {});
  const status = new StatusLine();
  const check = await checkRegistry(images, {
    registry,
    login,
    platform: parsePlatform(flags.arch),
    authority: flags.caFile === undefined ? undefined : await readAuthority(flags.caFile),
    skipsVerification: flags.insecureSkipTlsVerify,
    timeout: connectOptionsOf(flags).timeout,
    concurrency: concurrencyOf(flags.concurrency),
    lang: language,
    onProgress: (done, all) => status.show(`${done}/${all}`),
  }).finally(() => status.clear());
  const names = new Set(check.missing.map(({ image }) => image));
  const missing = images.filter(({ written }) => names.has(written));
  if (folder) writeFiles(folder, copyFiles(missing, MISSING_STEM));
  const steps = copySteps(missing, MISSING_STEM, registry);
  print(isJson ? asJson(check) : renderCheck(check, steps, { ...screenOptions(), language, folder }));
  return missing.length ? 1 : check.unknown.length ? 2 : 0;
}
