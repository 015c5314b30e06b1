import type { Hop, Report } from '../model/report/report.js';
import { escaped, renderMarkdown } from './markdown.js';
import { Screen } from './screen.js';
import { renderTerminal, type TerminalOptions } from './terminal.js';
import { widthOf } from './wrap.js';

const COMMON = {
  dns: 'DNS',
  ingress: 'Ingress',
  service: 'Service',
  'network-policy': 'NetworkPolicy',
  'kube-proxy': 'kube-proxy',
};

const en = {
  columns: ['Hop', 'Status', 'Reason'],
  hops: { ...COMMON, endpoints: 'endpoints', port: 'port', listener: 'listener', overlay: 'overlay' },
  statuses: { ok: 'ok', broken: 'broken', unknown: 'unknown' },
  breaksAt: (hops: string[]) => `The way is broken at: ${hops.join(', ')}`,
  unsure: (hops: string[]) => `No hop is seen to be broken. Not known: ${hops.join(', ')}`,
  clear: 'Every hop is ok',
  untried: 'Nothing was sent to the target, so what the program itself answers is not known.',
};

const zh: typeof en = {
  columns: ['环节', '状态', '原因'],
  hops: { ...COMMON, endpoints: 'endpoint', port: '端口', listener: '监听', overlay: '跨节点网络' },
  statuses: { ok: '正常', broken: '不通', unknown: '未知' },
  breaksAt: (hops) => `不通的环节：${hops.join('、')}`,
  unsure: (hops) => `没有发现不通的环节。情况未知的有：${hops.join('、')}`,
  clear: '各个环节都正常',
  untried: '没有向目标发送任何流量，因此不知道程序本身会如何响应。',
};

const MARKS = { ok: ['✓', 'green'], broken: ['✗', 'red'], unknown: ['?', 'yellow'] } as const;

/** A node is read for its listeners. Its certificates and its runtime are beside the question. */
const withoutNodes = ({ node: _, nodes: __, ...report }: Report): Report => report;

function wordsFor({ path = [], language, findings, skipped }: Report) {
  const words = { en, zh }[language];
  const those = (status: Hop['status']) =>
    path.filter((one) => one.status === status).map(({ hop }) => words.hops[hop]);
  const [broken, unknown] = [those('broken'), those('unknown')];
  return {
    ...words,
    verdict: broken.length ? words.breaksAt(broken) : unknown.length ? words.unsure(unknown) : words.clear,
    // A report with findings says by itself what was skipped.
    notes: [
      ...(findings.length ? [] : skipped.map(({ source, reason }) => `${source}: ${reason}`)),
      ...(broken.length ? [] : [words.untried]),
    ],
  };
}

export function renderPathTerminal(report: Report, options: TerminalOptions): string {
  const { hops, statuses, verdict, notes } = wordsFor(report);
  const screen = new Screen(options);
  const padded = (text: string, all: object): string =>
    text + ' '.repeat(2 + Math.max(...Object.values(all).map(widthOf)) - widthOf(text));
  screen.heading('', verdict);
  screen.gap();
  for (const { hop, status, reason } of report.path ?? []) {
    const [mark, colour] = MARKS[status];
    screen.text(
      `${mark} ${padded(hops[hop], hops)}${padded(statuses[status], statuses)}`,
      reason,
      screen.paint[colour],
    );
  }
  screen.gap();
  for (const note of notes) screen.text('', note, screen.paint.dim);
  return report.findings.length ? `${screen}\n${renderTerminal(withoutNodes(report), options)}` : screen.toString();
}

export function renderPathMarkdown(report: Report): string {
  const { columns, hops, statuses, verdict, notes } = wordsFor(report);
  const lineOf = (cells: readonly string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  const rows = (report.path ?? []).map(({ hop, status, reason }) => lineOf([hops[hop], statuses[status], reason]));
  const parts = [`# ${verdict}`, [lineOf(columns), '|---|---|---|', ...rows].join('\n'), ...notes.map(escaped)];
  return `${[...parts, ...(report.findings.length ? [renderMarkdown(withoutNodes(report)).trimEnd()] : [])].join('\n\n')}\n`;
}
