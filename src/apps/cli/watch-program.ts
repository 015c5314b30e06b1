import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { addConnectOptions } from './connect-options.js';
import { addCommonOptions, type Finish, ignoreOption, PLAIN_FORMATS } from './options.js';
import type { WatchFlags } from './watch-command.js';

export function addWatchCommands(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const watch = program
    .command('watch')
    .description(
      say({
        en: 'print findings as they start and end, and serve Prometheus metrics',
        zh: '持续监控：问题出现和结束时输出，并提供 Prometheus 指标',
      }),
    )
    .option(
      '--listen <host:port>',
      say({
        en: 'serve /metrics, /livez and /readyz there',
        zh: '在该地址提供 /metrics、/livez、/readyz',
      }),
    )
    .option('-n, --namespace <name>', say({ en: 'only this namespace', zh: '只监控该命名空间' }))
    .option(
      '--interval <duration>',
      say({
        en: 'check this often even without a change; 10s by default, 1m with --node',
        zh: '没有变化时的检查间隔，默认 10s，--node 时默认 1m',
      }),
    )
    .option('--node', say({ en: 'watch this node, and not the cluster', zh: '监控本节点，而不是集群' }))
    .option(
      '--root <folder>',
      say({ en: "with --node, the folder that stands for the node's /", zh: '配合 --node：把该目录当作节点的根目录' }),
    )
    .addOption(ignoreOption(say))
    .action(async (flags: WatchFlags) => finish((await import('./watch-command.js')).runWatch(flags)));
  addCommonOptions(addConnectOptions(watch, language), language, PLAIN_FORMATS);
}
