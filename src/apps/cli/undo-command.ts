import { History, stateFolder } from '../../repair/run/journal.js';
import { listRuns, undo } from '../../repair/run/undo.js';
import { renderRuns } from '../../report/terminal-repairs.js';
import { complain, print, screenOptions } from './console.js';
import { attend, type RepairFlags } from './operator.js';
import { asJson } from './reporting.js';

export interface UndoFlags extends RepairFlags {
  list?: boolean;
}

export async function runUndo(run: string | undefined, flags: UndoFlags): Promise<number> {
  if (!flags.list) return attend(flags, 'result', (site, history, operator) => undo(site, history, operator, run));
  const { runs, warnings } = listRuns(new History(stateFolder(process.env)), flags.lang);
  print(flags.output === 'json' ? asJson(runs) : renderRuns(runs, flags.lang, screenOptions()));
  for (const warning of warnings) complain(warning);
  return 0;
}
