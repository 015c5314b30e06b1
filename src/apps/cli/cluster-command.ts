import { InputError } from '../../text/input-error.js';
import { parseDuration } from '../../text/time.js';
import type { ConnectOptions } from '../../transport/kubernetes/connect.js';
import { diagnoseCluster } from '../diagnose/cluster.js';
import { hintAtRepair } from './closing-notes.js';
import type { ConnectFlags } from './connect-options.js';
import type { ReportFlags } from './options.js';
import { preferencesOf, printReport } from './reporting.js';
import { StatusLine } from './status-line.js';

export interface ClusterFlags extends ReportFlags, ConnectFlags {
  namespace?: string;
  allNamespaces?: boolean;
  log?: string[];
}

const LONGEST_TIMEOUT = parseDuration('1d') as number;

export function connectOptionsOf({ kubeconfig, context, timeout: typed }: ConnectFlags): ConnectOptions {
  const timeout = typed === undefined ? undefined : parseDuration(typed.replace(/^\d+$/, '$&s'));
  if (typed !== undefined && !(timeout && timeout <= LONGEST_TIMEOUT))
    throw new InputError({
      en: `--timeout cannot be "${typed}". Give a duration such as 5s or 2m.`,
      zh: `--timeout 不能是“${typed}”。请给出时长，如 5s、2m。`,
    });
  return { kubeconfig, context, timeout };
}

export async function runCluster(words: readonly (string | undefined)[], flags: ClusterFlags): Promise<number> {
  const preferences = await preferencesOf(flags);
  const status = new StatusLine();
  const report = await diagnoseCluster({
    ...preferences,
    ...connectOptionsOf(flags),
    logs: flags.log,
    namespace: flags.allNamespaces ? undefined : flags.namespace,
    // kubectl takes both "pod/web" and "pod web".
    object: words.filter((word) => word !== undefined).join('/') || undefined,
    onProgress: (source, objects) => status.show(`${objects} ${source}`),
  }).finally(() => status.clear());
  const exitStatus = await printReport(report, flags, report.cluster?.complete ?? false);
  hintAtRepair(report, flags);
  return exitStatus;
}
