import type { Language } from '../text/language.js';
import type { RepairReport, RepairShown, RepairStatus, RunShown, StepShown } from './repair-report.js';
import { REPAIR_WORDS } from './repair-words.js';
import { Screen, type ScreenOptions } from './screen.js';

const INDENT = '  ';
const MOST_LISTED = 10;

/** `asking` is a plan that a question follows; `result` comes after one, and does not repeat it. */
export type Stage = 'preview' | 'asking' | 'result';

const isToDo = ({ status }: RepairShown): boolean => status === 'planned' || status === 'interrupted';

function paintFor(status: RepairStatus, { paint }: Screen): (text: string) => string {
  if (status === 'repaired' || status === 'undone') return paint.green;
  if (status === 'planned') return paint.cyan;
  return /^(?:stopped|rolled-back|failed)$/.test(status) ? paint.red : paint.yellow;
}

function writeStep(screen: Screen, { text, diff, run, done }: StepShown, number: number, doneWord: string): void {
  const lead = `${INDENT}${number}. `;
  const under = ' '.repeat(lead.length + 2);
  screen.text(lead, done ? `[${doneWord}] ${text}` : text, done ? screen.paint.dim : undefined);
  if (done) return;
  if (run) screen.command(under, run);
  const { red, green, dim } = screen.paint;
  // As a lead, a line is kept exactly: its spaces matter.
  for (const line of diff?.split('\n') ?? [])
    screen.text(under + ({ '-': red, '+': green, '@': dim }[line[0] ?? ''] ?? String)(line), '');
}

function writeRepair(screen: Screen, repair: RepairShown, { language, command }: RepairReport, stage: Stage): void {
  const words = REPAIR_WORDS[language];
  const { status, steps } = repair;
  const isLeft = stage === 'result' && isToDo(repair);
  const isPlan = isToDo(repair) && !isLeft;
  const paint = paintFor(status, screen);
  screen.gap();
  screen.text('', `${isLeft ? words.notDone : words.statuses[status]}  ${repair.title}`, (text) =>
    screen.paint.bold(paint(text)),
  );
  screen.text(INDENT, repair.key, screen.paint.dim);
  if (isLeft) return;
  if (isPlan && repair.summary) screen.text(INDENT, repair.summary);
  if (repair.reason) screen.text(INDENT, repair.reason);
  // After a rollback, only what could not be taken back is still done.
  const isPartlyKept = status === 'rolled-back' && steps.some(({ done }) => done) && repair.irreversible.length > 0;
  if (isPartlyKept || (!/^(?:repaired|unverified|undone|refused|rolled-back)$/.test(status) && steps.length)) {
    screen.gap();
    for (const [i, step] of steps.entries()) writeStep(screen, step, i + 1, words.done);
    screen.gap();
  }
  const labelled = (label: string, texts: readonly string[]): void => {
    for (const text of texts) screen.text(INDENT, label + text);
  };
  if (isPlan && (command === 'fix' || repair.interrupts.length))
    labelled(words.interrupts, repair.interrupts.length ? repair.interrupts : [words.nothing]);
  if (isPlan || isPartlyKept || command === 'undo') labelled(words.irreversible, repair.irreversible);
  if (isPlan) labelled(words.note, repair.notes);
  const after = repair.wayOut ?? (command === 'fix' ? words.afterFix : words.afterUndo)[status];
  if (after) labelled(words.wayOut, [after]);
  if (repair.run) screen.command(INDENT + INDENT, repair.run);
}

function writeList(screen: Screen, heading: string, lines: readonly string[]): void {
  if (!lines.length) return;
  screen.gap();
  screen.text('', heading);
  for (const line of lines.slice(0, MOST_LISTED)) screen.text(`${INDENT}- `, line);
  if (lines.length > MOST_LISTED) screen.text(INDENT, `… +${lines.length - MOST_LISTED}`);
}

function closingOf(report: RepairReport, stage: Stage): string[] {
  const { command, applied, repairs, run = '', journal } = report;
  const words = REPAIR_WORDS[report.language];
  const kept = journal && repairs.length ? [words.journal(journal)] : [];
  if (stage === 'asking') return command === 'undo' ? [words.faultReturns] : [];
  if (command === 'undo') return applied || !repairs.some(isToDo) ? kept : [words.unchanged, ...kept];
  const isReversible = repairs.every(({ irreversible }) => !irreversible.length);
  if (applied)
    return [(isReversible ? words.toUndo : words.toUndoPart)(run, report.undo ?? `kubevet undo ${run}`), ...kept];
  return stage === 'preview' && repairs.some(isToDo) ? [words.toApply] : repairs.length ? [words.unchanged] : [];
}

export function renderRepairs(report: RepairReport, stage: Stage, options: ScreenOptions = {}): string {
  const { command, repairs, unrepaired, skipped, run } = report;
  const words = REPAIR_WORDS[report.language];
  const screen = new Screen(options);
  const place = words.place(report);
  const heading = command === 'undo' ? run && words.undoing(run, place) : place && words.on(place);
  if (heading && !(stage === 'result' && report.applied)) screen.text('', heading, screen.paint.bold);
  if (!repairs.length && !unrepaired.length)
    screen.text('', command === 'undo' ? words.nothingToUndo : report.complete ? words.nothingToFix : words.tooLittle);
  for (const repair of repairs) writeRepair(screen, repair, report, stage);
  if (stage !== 'asking') {
    writeList(
      screen,
      words.unrepaired,
      unrepaired.map(({ title, key }) => `${title} (${key})`),
    );
    writeList(
      screen,
      words.unchecked,
      skipped.map(({ source, reason }) => `${source}: ${reason}`),
    );
  }
  screen.gap();
  for (const warning of report.warnings) screen.text('', warning, screen.paint.yellow);
  for (const line of closingOf(report, stage)) screen.text('', line);
  return screen.toString();
}

export function renderRuns(runs: readonly RunShown[], language: Language, options: ScreenOptions = {}): string {
  const words = REPAIR_WORDS[language];
  const screen = new Screen(options);
  if (!runs.length) screen.text('', words.noRuns);
  for (const run of runs) {
    const time = `${run.time.slice(0, 19).replace('T', ' ')} UTC`;
    screen.heading('', [words.run(run.run), time, words.place(run), words.runStatuses[run.status]].join('  ').trim());
    for (const { status, key } of run.repairs) screen.text(INDENT, `${words.statuses[status]}  ${key}`);
  }
  return screen.toString();
}
