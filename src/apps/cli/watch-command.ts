import type { Server } from 'node:http';
import { pointedAt } from '../../engine/describe/connection-flags.js';
import { InputError } from '../../text/input-error.js';
import { DAY, MINUTE, parseDuration } from '../../text/time.js';
import { listenAddressOf, serve, urlOf } from '../watch/exporter.js';
import { Monitor } from '../watch/monitor.js';
import { renderNotice } from '../watch/notice-text.js';
import type { TimedNotice } from '../watch/notices.js';
import { PACE } from '../watch/pace.js';
import { WatchedCluster } from '../watch/watched-cluster.js';
import { watchedNode } from '../watch/watched-node.js';
import { WATCH_WORDS } from '../watch/words.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import { complain, print, screenOptions } from './console.js';
import type { ReportFlags } from './options.js';
import { preferencesOf } from './reporting.js';

export interface WatchFlags extends ReportFlags, ConnectFlags {
  listen?: string;
  namespace?: string;
  interval?: string;
  node?: boolean;
  root?: string;
}

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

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

function intervalOf({ interval: typed, node }: WatchFlags): number {
  if (typed === undefined) return node ? MINUTE : PACE.interval;
  const interval = parseDuration(typed.replace(/^\d+$/, '$&s'));
  if (interval && interval <= DAY) return interval;
  throw new InputError({
    en: `--interval cannot be "${typed}". Give a duration from 1s to 1d, such as 30s.`,
    zh: `--interval 不能是“${typed}”。请给出 1s 到 1d 之间的时长，如 30s。`,
  });
}

function textOf(notice: TimedNotice, flags: WatchFlags): string {
  const { output, lang, node } = flags;
  if (output === 'json') return `${JSON.stringify(notice)}\n`;
  return renderNotice(notice, {
    ...screenOptions(),
    language: lang,
    command: pointedAt(`kubevet ${node ? 'node' : 'cluster'}`, flags),
  });
}

/** Runs until a signal ends it, and then exits with 0 whatever was found. */
export async function runWatch(flags: WatchFlags): Promise<number> {
  checkFlags(flags);
  const address = flags.listen === undefined ? undefined : listenAddressOf(flags.listen);
  const pace = { ...PACE, interval: intervalOf(flags) };
  const options = { ...(await preferencesOf(flags)), ...connectOptionsOf(flags) };
  const metrics = address && new (await import('../watch/metrics.js')).Metrics(flags.node ? 'node' : 'cluster');
  const monitor: Monitor = new Monitor({
    pace,
    language: flags.lang,
    onNotice(notice) {
      metrics?.noteNotice(notice);
      print(textOf(notice, flags));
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
