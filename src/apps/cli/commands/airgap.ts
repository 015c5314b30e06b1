import type { Command } from 'commander';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import type { Login } from '../../airgap/login.js';
import type { Asset, Wanted } from '../../airgap/release.js';
import { concurrencyOf } from '../flags/concurrency.js';
import { connectOptionsOf } from '../flags/connect-options.js';
import { type Finish, languageOption, outputOption, PLAIN_FORMATS, repeatable } from '../flags/options.js';
import { asJson } from '../output/reporting.js';
import { print, screenOptions } from '../terminal/console.js';
import { StatusLine } from '../terminal/status-line.js';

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

interface PlanFlags extends AirgapFlags {
  rancher?: string;
  rke2?: string;
  k3s?: string;
  cni?: string;
  certManager?: string;
  with?: string[];
  download?: boolean;
  mirror?: string;
}

interface CheckFlags extends AirgapFlags {
  passwordStdin?: boolean;
  insecureSkipTlsVerify?: boolean;
  concurrency?: string;
}

const MISSING_STEM = 'missing';

const refusal = (en: string, zh: string): InputError => new InputError({ en, zh });

export function addAirgap(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const airgap = program
    .command('airgap')
    .description(
      say({ en: 'prepare an offline install, and check its registry', zh: '准备离线安装，并检查私有镜像仓库' }),
    )
    .usage('plan|check [options]');
  const plan = airgap
    .command('plan')
    .description(say({ en: 'the images, settings and steps that it needs', zh: '列出离线安装所需的镜像、配置和步骤' }))
    .option('--rancher <version>', say({ en: 'such as v2.9.3', zh: '例如 v2.9.3' }))
    .option('--rke2 <version>', say({ en: 'such as v1.30.5+rke2r1', zh: '例如 v1.30.5+rke2r1' }))
    .option('--k3s <version>', say({ en: 'such as v1.30.5+k3s1', zh: '例如 v1.30.5+k3s1' }))
    .option('--cni <name>', say({ en: "RKE2's network; canal by default", zh: 'RKE2 的网络插件，默认 canal' }))
    .option(
      '--cert-manager <version>',
      say({ en: 'add its images, which no list has', zh: '加入 cert-manager 的镜像（官方列表不含）' }),
    )
    .option(
      '--with <name>',
      say({ en: "add a chart of Rancher's, or a set of RKE2's", zh: '加入 Rancher 的某个 Chart 或 RKE2 的某组镜像' }),
      repeatable,
    )
    .option('--download', say({ en: 'fetch the lists that were not given', zh: '下载尚未提供的镜像列表' }))
    .option(
      '--mirror <url>',
      say({ en: 'download from here in place of https://github.com', zh: '用该地址代替 https://github.com 下载' }),
    )
    .action((flags: PlanFlags) => finish(runPlan(flags)));
  const check = airgap
    .command('check')
    .description(say({ en: 'the images that a registry lacks; it only reads', zh: '检查镜像仓库缺少哪些镜像（只读）' }))
    .usage('--registry <url> --images <path> [options]')
    .option('--password-stdin', say({ en: 'read the password from standard input', zh: '从标准输入读取密码' }))
    .option('--insecure-skip-tls-verify', say({ en: 'accept any certificate', zh: '不校验证书' }))
    .option(
      '--concurrency <count>',
      say({ en: 'images asked for at once; 8 by default', zh: '同时查询的镜像数，默认 8' }),
    )
    .action((flags: CheckFlags) => finish(runCheck(flags)));
  for (const command of [plan, check]) addSharedOptions(command, language);
  airgap
    .allowExcessArguments()
    .allowUnknownOption()
    .action(async () => {
      // A flag came before the subcommand, as in "kubevet --lang zh airgap check".
      const at = airgap.args.findIndex((arg) => arg === 'plan' || arg === 'check');
      const meant = airgap.args[at] === 'plan' ? plan : check;
      if (at >= 0) return void (await meant.parseAsync(airgap.args.toSpliced(at, 1), { from: 'user' }));
      throw new InputError({
        en: 'Give "airgap plan" for what an offline install needs, or "airgap check" for what a registry lacks. See "kubevet airgap --help".',
        zh: '用 airgap plan 列出离线安装所需的内容，用 airgap check 检查镜像仓库缺什么。用法见 kubevet airgap --help。',
      });
    });
}

function addSharedOptions(command: Command, language: Language): void {
  const say = (text: Reason): string => text[language];
  command
    .option(
      '--registry <url>',
      say({ en: 'HOST[:PORT][/PREFIX]; with http:// for plain HTTP', zh: '主机[:端口][/前缀]；HTTP 仓库请加 http://' }),
    )
    .option(
      '--images <path>',
      say({ en: 'a list of images, or a folder of release lists', zh: '镜像列表文件，或存放官方列表的目录' }),
      repeatable,
    )
    .option(
      '--arch <name>',
      say({ en: "the nodes' architecture; amd64 by default", zh: '节点的 CPU 架构，默认 amd64' }),
    )
    .option('--ca-file <file>', say({ en: "the registry's private CA, as PEM", zh: '镜像仓库的私有 CA（PEM 格式）' }))
    .option('--username <name>', say({ en: 'the user to pull as', zh: '拉取镜像所用的用户名' }))
    .option(
      '--write <folder>',
      say({ en: 'write the files for skopeo, Hauler and the rest', zh: '把 skopeo、Hauler 等所需的文件写入该目录' }),
    )
    .option('--force', say({ en: 'replace files that are there', zh: '文件已存在时覆盖' }))
    .option('--timeout <duration>', say({ en: 'for each request; 20s by default', zh: '单个请求的超时时间，默认 20s' }))
    .addOption(outputOption(command, say, PLAIN_FORMATS))
    .addOption(languageOption(say))
    .setOptionValue('lang', language);
}

async function wantedBy(flags: PlanFlags): Promise<Wanted> {
  const { parsePlatform, parseCni, parseVersion } = await import('../../airgap/index.js');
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

async function runPlan(flags: PlanFlags): Promise<number> {
  const {
    refuseToReplace,
    writeFiles,
    copyFiles,
    fullName,
    readImageLists,
    planImages,
    renderPlan,
    parseRegistry,
    downloadLists,
    settingFiles,
    PLAN_STEM,
    stepsOf,
    readAuthority,
  } = await import('../../airgap/index.js');
  const { lang: language, write: folder, username } = flags;
  const isJson = flags.output === 'json';
  const authority = flags.caFile === undefined ? undefined : await readAuthority(flags.caFile);
  const use =
    flags.registry === undefined ? undefined : { address: parseRegistry(flags.registry), username, authority };
  const { timeout } = connectOptionsOf(flags);
  const download = (assets: readonly Asset[]) => downloadLists(assets, flags.mirror, { authority, timeout });
  const plan = await planImages(
    await wantedBy(flags),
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
  const { readSavedText } = await import('../../airgap/index.js');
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

async function runCheck(flags: CheckFlags): Promise<number> {
  const {
    checkRegistry,
    refuseToReplace,
    writeFiles,
    copyFileNames,
    copyFiles,
    copySteps,
    distinct,
    parsePlatform,
    readImageLists,
    renderCheck,
    parseRegistry,
    readAuthority,
  } = await import('../../airgap/index.js');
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
