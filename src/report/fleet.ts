import type { FleetCluster, FleetReport } from '../model/report/fleet-report.js';
import type { Finding, Report } from '../model/report/report.js';
import type { Language } from '../text/language.js';
import { escaped, renderMarkdown } from './markdown.js';
import { problemsOf } from './outline.js';
import { Screen } from './screen.js';
import { renderTerminal, type TerminalOptions } from './terminal.js';
import { WORDS } from './words.js';
import { clip, widthOf } from './wrap.js';

const en = {
  columns: ['CLUSTER', 'STATUS', 'PODS', 'FIRST PROBLEM'],
  statuses: { unreachable: 'unreachable', faulty: 'faulty', unchecked: 'unchecked', healthy: 'healthy' },
  headline: (count: number, server: string | undefined, tally: string): string =>
    `${count} cluster${count === 1 ? '' : 's'}${server ? ` of ${server}` : ''}: ${tally}.`,
  tally: (count: number, status: string): string => `${count} ${status}`,
  inMany: (title: string, count: number): string => `${title} (${count} clusters)`,
  inOne: (title: string, cluster: string): string => `${title} (${cluster})`,
  shownFor: (clusters: string, first: string): string =>
    `Found in ${clusters}. What is shown here, commands too, is for ${first}; --cluster NAME shows another.`,
  inRancher: (state: string): string => `${state} in Rancher`,
};

const zh: typeof en = {
  columns: ['集群', '状态', 'Pod', '首要问题'],
  statuses: { unreachable: '无法访问', faulty: '有故障', unchecked: '未查全', healthy: '正常' },
  headline: (count, server, tally) => `${server ? `${server} ` : ''}共 ${count} 个集群：${tally}。`,
  tally: (count, status) => `${count} 个${status}`,
  inMany: (title, count) => `${title}（${count} 个集群）`,
  inOne: (title, cluster) => `${title}（${cluster}）`,
  shownFor: (clusters, first) =>
    `出现在 ${clusters}。这里的内容和命令以 ${first} 为例；查看其他集群请加 --cluster 名称。`,
  inRancher: (state) => `Rancher 中的状态为 ${state}`,
};

export const FLEET_WORDS: Record<Language, typeof en> = { en, zh };

const MOST_NAMED = 12;
const MOST_SKIPPED = 20;

export function fleetHeadline({ fleet: { clusters, server }, language }: FleetReport): string {
  const words = FLEET_WORDS[language];
  const tallies = Object.entries(words.statuses).flatMap(([status, label]) => {
    const { length } = clusters.filter((cluster) => cluster.status === status);
    return length ? words.tally(length, label) : [];
  });
  return words.headline(clusters.length, server, WORDS[language].list(tallies));
}

/** The cells of the table, a row for each of `fleet.clusters`. */
export function fleetRows({ fleet, findings, language }: FleetReport): string[][] {
  const words = FLEET_WORDS[language];
  const titles = new Map(findings.map(({ key, title }) => [key, title]));
  const problemOf = ({ problems: [first, ...others], rancherState: state }: FleetCluster): string => {
    if (first) return `${others.length ? `(+${others.length}) ` : ''}${titles.get(first)}`;
    return state && state !== 'active' ? words.inRancher(state) : '';
  };
  return fleet.clusters.map((row) => [
    row.name,
    words.statuses[row.status],
    row.objects ? String(row.pods) : '-',
    problemOf(row),
  ]);
}

/** The report with one problem for each group: that of its first cluster, naming the others. */
export function digestOf(report: FleetReport, mostNamed: number): Report {
  const [words, usual] = [FLEET_WORDS[report.language], WORDS[report.language]];
  const firsts = new Set(report.fleet.groups.map(({ clusters }) => clusters[0]));
  const problems = new Map(
    [...firsts]
      .flatMap((name) => problemsOf({ ...report, findings: report.findings.filter(({ cluster }) => cluster === name) }))
      .map((problem) => [problem.root.key, problem]),
  );
  const shown = new Map<string, Finding>();
  for (const { title, clusters, findings } of report.fleet.groups) {
    const problem = problems.get(findings[0] as string);
    if (!problem) continue;
    const { root, effects } = problem;
    const [first] = clusters as [string];
    const more = clusters.length > mostNamed ? [usual.more(clusters.length - mostNamed)] : [];
    const lead = words.shownFor(usual.list([...clusters.slice(0, mostNamed), ...more]), first);
    const told =
      clusters.length > 1
        ? { title: words.inMany(title, clusters.length), explanation: `${lead}\n\n${root.explanation}` }
        : { title: words.inOne(title, first) };
    shown.delete(root.key);
    shown.set(root.key, { ...root, ...told });
    // An effect that is also a problem of its own is shown with its group, or not at all.
    for (const effect of effects) if (!shown.has(effect.key) && !effect.partlyExplained) shown.set(effect.key, effect);
  }
  return { ...report, findings: [...shown.values()], sources: [] };
}

function tableOf(screen: Screen, report: FleetReport): string {
  const rows = [FLEET_WORDS[report.language].columns, ...fleetRows(report)];
  const widths = [0, 1, 2].map((column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0));
  const room = Math.max(20, screen.width - widths.reduce((sum, width) => sum + width + 2, 0));
  const { bold, red, yellow, green } = screen.paint;
  const paints = { unreachable: red, faulty: red, unchecked: yellow, healthy: green };
  const lines = rows.map((row, i) => {
    const [name, status = '', pods] = widths.map(
      (width, column) => row[column] + ' '.repeat(width - widthOf(row[column] ?? '')),
    );
    const cluster = report.fleet.clusters[i - 1];
    const line = [name, cluster ? paints[cluster.status](status) : status, pods, clip(row[3] ?? '', room)]
      .join('  ')
      .trimEnd();
    return cluster ? line : bold(line);
  });
  return `${lines.join('\n')}\n`;
}

/** One table of the clusters, and then each problem once, however many clusters have it. */
export function renderFleetTerminal(report: FleetReport, options: TerminalOptions = {}): string {
  const [head, tail] = [new Screen(options), new Screen(options)];
  head.text('', fleetHeadline(report), head.paint.bold);
  const table = `${head}\n${tableOf(head, report)}`;
  const most = (usual: number): number => (options.verbose ? Number.POSITIVE_INFINITY : usual);
  if (report.findings.length) return `${table}\n${renderTerminal(digestOf(report, most(MOST_NAMED)), options)}`;
  const words = WORDS[report.language];
  const { skipped, ignored } = report;
  if (skipped.length) tail.heading('', words.skipped);
  for (const { source, reason } of skipped.slice(0, most(MOST_SKIPPED)))
    tail.text('  ! ', `${source}: ${reason}`, tail.paint.yellow);
  if (skipped.length > most(MOST_SKIPPED)) tail.text('  ', words.more(skipped.length - MOST_SKIPPED), tail.paint.dim);
  if (ignored) tail.text('', words.ignored(ignored), tail.paint.dim);
  return skipped.length || ignored ? `${table}\n${tail}` : table;
}

export function renderFleetMarkdown(report: FleetReport): string {
  const row = (cells: readonly string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  const table = [row(FLEET_WORDS[report.language].columns), '|---|---|---|---|', ...fleetRows(report).map(row)];
  const digest = renderMarkdown(digestOf(report, Number.POSITIVE_INFINITY));
  // The usual page's own heading, and its advice for an empty paste, make way for the table.
  const start = digest.indexOf('\n## ');
  return `# ${escaped(fleetHeadline(report))}\n\n${table.join('\n')}\n${start < 0 ? '' : digest.slice(start)}`;
}
