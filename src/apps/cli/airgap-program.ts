import type { Command } from 'commander';
import { InputError, type Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import type { CheckFlags, PlanFlags } from './airgap-command.js';
import { type Finish, languageOption, outputOption, PLAIN_FORMATS, repeatable } from './options.js';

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

export function addAirgapCommands(program: Command, language: Language, finish: Finish): void {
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
    .action(async (flags: PlanFlags) => finish((await import('./airgap-command.js')).runPlan(flags)));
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
    .action(async (flags: CheckFlags) => finish((await import('./airgap-command.js')).runCheck(flags)));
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
