import { type Connection, pointedAt } from '../diagnosis/connection-flags.js';
import type { RepairReport } from './repair-report.js';

/** A repair's report with the flags in its commands, as `withConnection` gives a diagnosis. */
export function repairsWithConnection(report: RepairReport, connection: Connection): RepairReport {
  if (!connection.kubeconfig && !connection.context) return report;
  const pointed = <Shown extends { run?: string }>(shown: Shown): Shown =>
    shown.run ? { ...shown, run: pointedAt(shown.run, connection) } : shown;
  const inText = (text: string): string =>
    text.replace(/kubevet (?:cluster|node|fix|undo)\b/g, (command) => pointedAt(command, connection));
  return {
    ...report,
    repairs: report.repairs.map((repair) => ({ ...pointed(repair), steps: repair.steps.map(pointed) })),
    warnings: report.warnings.map(inText),
    ...(report.run && { undo: pointedAt(`kubevet undo ${report.run}`, connection) }),
  };
}
