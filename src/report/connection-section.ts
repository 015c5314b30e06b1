import type { Report } from '../model/report/report.js';
import { escaped, renderMarkdown } from './markdown.js';
import { Screen } from './screen.js';
import { renderTerminal, type TerminalOptions } from './terminal.js';

const en = {
  title: "The agent's way to Rancher",
  columns: ['Step', 'Result', 'Detail'],
  steps: {
    'server-url': 'setting server-url',
    cacerts: 'setting cacerts',
    'agent-tls-mode': 'setting agent-tls-mode',
    name: 'name',
    tcp: 'tcp',
    tls: 'tls',
    ping: 'ping',
    ca: 'ca',
    certificate: 'certificate',
  },
  passed: 'Every step passed.',
  agreed: "The agent's settings are Rancher's. Give Rancher's URL to try the connection too.",
  untried:
    "Not tried: the pod's own DNS and network, websockets, and the cluster's token. The agent's log shows those: kubevet cluster -n cattle-system",
};

const zh: typeof en = {
  title: 'agent 到 Rancher 的连接',
  columns: ['步骤', '结果', '详情'],
  steps: {
    'server-url': '设置 server-url',
    cacerts: '设置 cacerts',
    'agent-tls-mode': '设置 agent-tls-mode',
    name: '域名解析',
    tcp: 'TCP',
    tls: 'TLS',
    ping: '/ping',
    ca: 'CA 设置',
    certificate: '证书',
  },
  passed: '所有步骤均已通过。',
  agreed: 'agent 的配置与 Rancher 一致。给出 Rancher 的地址可以继续检查连接。',
  untried:
    '未检查：Pod 自身的 DNS 和网络、websocket、集群的 token。这些要看 agent 的日志：kubevet cluster -n cattle-system',
};

/** `verdict` is set when there is nothing else to report. */
export function connectionTable({ connection = [], findings, language }: Report) {
  const { title, columns, steps, passed, agreed, untried } = { en, zh }[language];
  const isClear = !findings.length && connection.length > 0 && connection.every(({ ok }) => ok);
  return {
    title,
    columns,
    rows: connection.map(({ step, ok, detail }) => [steps[step], ok ? '✓' : '✗', detail]),
    verdict: isClear ? (connection.some(({ step }) => step === 'name') ? passed : agreed) : undefined,
    notes: isClear ? [untried] : [],
  };
}

const skippedLines = ({ skipped }: Report): string[] => skipped.map(({ source, reason }) => `${source}: ${reason}`);

export function renderConnectionTerminal(report: Report, options: TerminalOptions): string {
  const { rows, verdict, notes } = connectionTable(report);
  const screen = new Screen(options);
  for (const [step, mark, detail] of rows) screen.text(`${mark} `, `${step}: ${detail}`);
  if (!verdict) return `${screen}\n${renderTerminal(report, options)}`;
  screen.heading('', verdict);
  for (const line of skippedLines(report)) screen.text('! ', line, screen.paint.yellow);
  for (const note of notes) screen.text('', note, screen.paint.dim);
  return screen.toString();
}

export function renderConnectionMarkdown(report: Report): string {
  const { title, columns, rows, verdict, notes } = connectionTable(report);
  const lineOf = (cells: readonly string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  const table = [lineOf(columns), '|---|---|---|', ...rows.map(lineOf)].join('\n');
  const lead = verdict
    ? [`# ${verdict}`, ...[...skippedLines(report), ...notes].map(escaped)]
    : [renderMarkdown(report).trimEnd()];
  return `${[...lead, `## ${title}`, table].join('\n\n')}\n`;
}
