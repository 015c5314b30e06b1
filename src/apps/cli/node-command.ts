import { diagnoseNode } from '../diagnose/node.js';
import { hintAtRepair } from './closing-notes.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import type { ReportFlags } from './options.js';
import { preferencesOf, printReport } from './reporting.js';
import { StatusLine } from './status-line.js';

export interface NodeFlags extends ReportFlags, ConnectFlags {
  root?: string;
  /** False with `--no-cluster`. */
  cluster: boolean;
}

export async function runNode(flags: NodeFlags): Promise<number> {
  const preferences = await preferencesOf(flags);
  const status = new StatusLine();
  const report = await diagnoseNode({
    ...preferences,
    ...connectOptionsOf(flags),
    root: flags.root,
    cluster: flags.cluster,
    onProgress: (source, objects) => status.show(`${objects} ${source}`),
  }).finally(() => status.clear());
  const exitStatus = await printReport(report, flags, report.node?.complete ?? false);
  hintAtRepair(report, flags);
  return exitStatus;
}
