import type { Server } from 'node:http';
import type { Command } from 'commander';
import { pointedAt } from '../../../engine/describe/connection-flags.js';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { DAY, MINUTE, parseDuration } from '../../../text/time.js';
import { addConnectOptions, type ConnectFlags, connectOptionsOf } from '../flags/connect-options.js';
import { addCommonOptions, type Finish, ignoreOption, PLAIN_FORMATS, type ReportFlags } from '../flags/options.js';
import { preferencesOf } from '../output/reporting.js';
import { complain, print, screenOptions } from '../terminal/console.js';

interface WatchFlags extends ReportFlags, ConnectFlags {
  listen?: string;
  namespace?: string;
  interval?: string;
  node?: boolean;
  root?: string;
}

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

export function addWatch(program: Command, language: Language, finish: Finish): void {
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
    .action((flags: WatchFlags) => finish(runWatch(flags)));
  addCommonOptions(addConnectOptions(watch, language), language, PLAIN_FORMATS);
}

function checkFlags(flags: WatchFlags): void {
  if (flags.root !== undefined && !flags.node)
    throw new InputError({ en: '--root goes with --node.', zh: '--root 需要和 --node 一起使用。' });
  const stray = (['kubeconfig', 'context', 'namespace'] as const).find((name) => flags[name] !== undefined);
  if (flags.node && stray)
    throw new InputError({
      en: `--node watches this node alone, so --${stray} does not go with it. Run a second "kubevet watch" for the cluster.`,
      zh: `--node 只监控本节点，不能和 --${stray} 同时使用。集群请另外运行一个 kubevet watch。`,
    });
}

function intervalOf({ interval: typed, node }: WatchFlags, usual: number): number {
  if (typed === undefined) return node ? MINUTE : usual;
  const interval = parseDuration(typed.replace(/^\d+$/, '$&s'));
  if (interval && interval <= DAY) return interval;
  throw new InputError({
    en: `--interval cannot be "${typed}". Give a duration from 1s to 1d, such as 30s.`,
    zh: `--interval 不能是“${typed}”。请给出 1s 到 1d 之间的时长，如 30s。`,
  });
}

/** Runs until a signal ends it, and then exits with 0 whatever was found. */
async function runWatch(flags: WatchFlags): Promise<number> {
  const { listenAddressOf, serve, urlOf, Monitor, renderNotice, PACE, WatchedCluster, watchedNode, WATCH_WORDS } =
    await import('../../watch/index.js');
  checkFlags(flags);
  const address = flags.listen === undefined ? undefined : listenAddressOf(flags.listen);
  const pace = { ...PACE, interval: intervalOf(flags, PACE.interval) };
  const options = { ...(await preferencesOf(flags)), ...connectOptionsOf(flags) };
  const metrics = address && new (await import('../../watch/metrics.js')).Metrics(flags.node ? 'node' : 'cluster');
  const command = pointedAt(`kubevet ${flags.node ? 'node' : 'cluster'}`, flags);
  const monitor: InstanceType<typeof Monitor> = new Monitor({
    pace,
    language: flags.lang,
    onNotice(notice) {
      metrics?.noteNotice(notice);
      print(
        flags.output === 'json'
          ? `${JSON.stringify(notice)}\n`
          : renderNotice(notice, { ...screenOptions(), language: flags.lang, command }),
      );
    },
    onCheck: (seconds) => metrics?.noteCheck(monitor, seconds),
  });
  const words = WATCH_WORDS[flags.lang];
  let wasDenied = false;
  const watched = flags.node
    ? watchedNode({ ...options, root: flags.root })
    : new WatchedCluster({ ...options, namespace: flags.namespace }, pace, {
        onChange: monitor.noteChange,
        onList: () => metrics?.noteList(),
        onInterruption(why) {
          metrics?.noteInterruption(why);
          if (why === 'denied' && !wasDenied) complain(words.watchDenied);
          wasDenied ||= why === 'denied';
        },
      });
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  let server: Server | undefined;
  try {
    for (const signal of SIGNALS) process.once(signal, stop);
    server = address && metrics && (await serve(address, monitor, metrics));
    if (server) complain(words.metricsAt(urlOf(server)));
    await monitor.run(watched, stopping.signal);
    return 0;
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    server?.close().closeAllConnections();
  }
}
