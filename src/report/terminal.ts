import type { Finding, Report } from '../model/report/report.js';
import { isFault, nodesOf } from '../model/report/report.js';
import { writeMachines } from './machine-section.js';
import { writeNode } from './node-section.js';
import {
  clusterNotes,
  effectLines,
  headline,
  mainSources,
  type Problem,
  problemsOf,
  readSummary,
  spanOf,
  subjectsOf,
  tallyOf,
  titleWithPlace,
  verdictOf,
} from './outline.js';
import { INDENT, Screen, type ScreenOptions } from './screen.js';
import { ITEM, writeAdvice, writeParagraphs } from './terminal-advice.js';
import { MORE_EVIDENCE, WORDS, type Words } from './words.js';
import { clip, clipPath, widthOf } from './wrap.js';

export interface TerminalOptions extends ScreenOptions {
  /** Every finding and source in full, not only the first few. */
  verbose?: boolean | undefined;
}

const BRIEF = { problems: 5, subjects: 5, evidence: 1, unexplained: 5, noise: 3, sources: 8, skipped: 20 };
type Limits = typeof BRIEF;
const VERBOSE = Object.fromEntries(Object.keys(BRIEF).map((key) => [key, Number.POSITIVE_INFINITY])) as Limits;

function paintOf(screen: Screen, finding: Finding): (text: string) => string {
  const { bold, red, yellow } = screen.paint;
  return (text) => bold(isFault(finding) && finding.kind === 'cause' ? red(text) : yellow(text));
}

function writeProblem(screen: Screen, { root, effects }: Problem, lead: string, limits: Limits, words: Words): void {
  screen.text(lead, `${verdictOf(root, words)}: ${root.title}`, paintOf(screen, root));
  screen.text(INDENT, `${root.id} · ${tallyOf(root, words)}`, screen.paint.dim);
  const subjects = subjectsOf(root, limits.subjects, words);
  for (const [i, subject] of subjects.entries()) {
    screen.text(i ? ' '.repeat(INDENT.length + widthOf(words.affects) + 2) : `${INDENT}${words.affects}: `, subject);
  }
  writeParagraphs(screen, root.explanation);
  screen.heading(INDENT, words.evidence);
  for (const { source, line, excerpt } of root.evidence.slice(0, limits.evidence + Number('lastWords' in root.facts))) {
    screen.text(ITEM, clipPath(line ? `${source}:${line}` : source, screen.width - ITEM.length), screen.paint.dim);
    screen.text(`${ITEM}  `, excerpt);
  }
  if (effects.length) screen.heading(INDENT, words.explains);
  for (const effect of effectLines({ root, effects }, words))
    screen.text(`${ITEM}- `, `${effect.title} (${effect.id}, ${words.times(effect.count)})`);
  writeAdvice(screen, root, words);
}

function writeLeftovers(screen: Screen, report: Report, limits: Limits, words: Words): void {
  const list = <T>(heading: string, items: readonly T[], most: number, write: (item: T) => void): void => {
    if (items.length) screen.heading('', heading);
    items.slice(0, most).forEach(write);
    if (items.length > most) screen.text(INDENT, words.more(items.length - most), screen.paint.dim);
  };
  const sampled = (heading: string): string => (report.approximate ? `${heading} (${words.approximate})` : heading);
  list(sampled(words.unexplained), report.unexplained, limits.unexplained, ({ text, count }) =>
    screen.text(`${INDENT}${count}× `, clip(text.replace(/\s+/g, ' '), screen.width * 3 - 40)),
  );
  list(sampled(words.noise), report.noise, limits.noise, ({ title, count }) =>
    screen.text(`${INDENT}${count}× `, title, screen.paint.dim),
  );
  list(words.skipped, report.skipped, limits.skipped, ({ source, reason }) =>
    screen.text(`${INDENT}! `, `${clipPath(source, screen.width - 5)}: ${reason}`, screen.paint.yellow),
  );
  screen.gap();
  if (report.ignored) screen.text('', words.ignored(report.ignored), screen.paint.dim);
  for (const note of clusterNotes(report, words)) screen.text('', note, screen.paint.dim);
  // A cluster's logs are already counted.
  if (!report.sources.some(({ lines, pod }) => lines && !(pod && report.cluster && limits === BRIEF))) return;
  const [first] = report.sources;
  const span = first && report.sources.length === 1 ? spanOf(first) : '';
  screen.text('', readSummary(report, words) + (span && ` (${span})`), screen.paint.dim);
  for (const source of report.sources.length > 1 ? mainSources(report, limits.sources) : []) {
    const span = spanOf(source) && `  ${spanOf(source)}`;
    screen.text(
      `${INDENT}- `,
      clipPath(source.source, Math.max(40, screen.width - 4 - span.length)) + span,
      screen.paint.dim,
    );
  }
  if (report.sources.length > limits.sources) screen.text(INDENT, words.sourcesHint, screen.paint.dim);
}

/** The report for a person at a terminal: the cause, why we think so, what to do. */
export function renderTerminal(report: Report, options: TerminalOptions = {}): string {
  const screen = new Screen(options);
  const words = WORDS[report.language];
  const limits = options.verbose ? VERBOSE : BRIEF;
  const problems = problemsOf(report);
  screen.text('', headline(report, problems, words), screen.paint.bold);
  if (!problems.length && !report.cluster && !nodesOf(report).length) {
    if (report.sources.some(({ lines }) => lines)) screen.text('', words.notHealthy);
    for (const command of MORE_EVIDENCE) screen.command(INDENT, command);
  }
  for (const [i, { root }] of problems.length > 1 ? problems.entries() : []) {
    screen.text(`${INDENT}${i + 1}. `, `${verdictOf(root, words)}: ${titleWithPlace(root)}`);
  }
  // What has ended needs no steps while something else is still broken.
  const isWorthDetail = ({ root }: Problem, i: number): boolean => options.verbose || !i || root.status === 'current';
  const detailed = problems.filter(isWorthDetail).slice(0, limits.problems);
  for (const [i, problem] of detailed.entries()) {
    screen.gap();
    if (problems.length > 1) screen.text('', '─'.repeat(screen.width), screen.paint.dim);
    writeProblem(screen, problem, problems.length > 1 ? `${i + 1}. ` : '', limits, words);
    for (const effect of options.verbose ? problem.effects : []) {
      screen.gap();
      writeProblem(screen, { root: effect, effects: [] }, '↳ ', limits, words);
    }
  }
  screen.gap();
  if (detailed.length < problems.length) screen.text('', words.verboseHint, screen.paint.dim);
  if (report.machines) writeMachines(screen, report.machines, report.language);
  for (const node of nodesOf(report)) writeNode(screen, node, report.language);
  writeLeftovers(screen, report, limits, words);
  return screen.toString();
}
