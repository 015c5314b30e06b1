import { renderFleetMarkdown, renderFleetTerminal } from '../../report/fleet.js';
import { diagnoseFleet } from '../fleet/diagnose-fleet.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import { print, screenOptions } from './console.js';
import { concurrencyOf } from './fleet-concurrency.js';
import type { ReportFlags } from './options.js';
import { exitStatusOf, preferencesOf, printReport } from './reporting.js';
import { StatusLine } from './status-line.js';

export interface FleetFlags extends ReportFlags, ConnectFlags {
  allContexts?: boolean;
  server?: string;
  tokenFile?: string;
  caFile?: string;
  cluster?: string[];
  concurrency?: string;
}

export async function runFleet(flags: FleetFlags): Promise<number> {
  const { allContexts, server, tokenFile, caFile, cluster: clusters, output, verbose } = flags;
  const status = new StatusLine();
  const report = await diagnoseFleet({
    ...(await preferencesOf(flags)),
    ...connectOptionsOf(flags),
    allContexts,
    server,
    tokenFile,
    caFile,
    clusters,
    concurrency: concurrencyOf(flags.concurrency),
    onProgress: (done, all, name) => status.show(`${done}/${all} ${name}`),
  }).finally(() => status.clear());
  const { complete } = report.fleet;
  if (output !== 'text' && output !== 'markdown') return printReport(report, flags, complete);
  print(output === 'text' ? renderFleetTerminal(report, { ...screenOptions(), verbose }) : renderFleetMarkdown(report));
  return exitStatusOf(report, flags, complete);
}
