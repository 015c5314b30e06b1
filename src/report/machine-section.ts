import type { MachineRow } from '../model/report/machine-rows.js';
import type { Language } from '../text/language.js';
import type { Screen } from './screen.js';
import { INDENT } from './screen.js';
import { ITEM } from './terminal-advice.js';
import { widthOf } from './wrap.js';

const en = {
  title: 'Machines',
  columns: ['Cluster', 'Host', 'Address', 'Roles', 'Stage'],
  stages: {
    registered: 'registered',
    'plan-delivered': 'plan delivered',
    'plan-applied': 'plan applied',
    'probes-passed': 'probes passed',
    'agent-connected': 'agent connected',
    'node-joined': 'node joined',
  },
  awaited: (cluster: string, host: string): string => `${cluster} waits for ${host}. Its install logs:`,
  unread: 'Some plan Secrets were not read: those stages come from conditions alone.',
};

const zh: typeof en = {
  title: '主机',
  columns: ['集群', '主机名', '地址', '角色', '阶段'],
  stages: {
    registered: '已注册',
    'plan-delivered': '计划已下发',
    'plan-applied': '计划已执行',
    'probes-passed': '探针已通过',
    'agent-connected': 'agent 已连接',
    'node-joined': '节点已加入',
  },
  awaited: (cluster, host) => `${cluster} 在等待 ${host}。其安装日志：`,
  unread: '部分 plan Secret 未读到，阶段仅凭 conditions 判断。',
};

interface Note {
  text: string;
  run?: string | undefined;
}

/** The title, the rows with their heading first, and what is said below them. */
export function machineTable(machines: readonly MachineRow[], language: Language) {
  const words = { en, zh }[language];
  const rows = machines.map(({ cluster, name, host = name, address = '-', roles, stage }) => [
    cluster,
    host,
    address,
    roles.join(','),
    words.stages[stage],
  ]);
  const notes: Note[] = machines.flatMap(({ awaited, cluster, name, host = name, logs }) =>
    awaited ? { text: words.awaited(cluster, host), run: logs?.join('\n') } : [],
  );
  if (machines.some(({ planRead, stage }) => !planRead && stage !== 'node-joined')) notes.push({ text: words.unread });
  return { title: words.title, rows: [words.columns, ...rows], notes };
}

export function writeMachines(screen: Screen, machines: readonly MachineRow[], language: Language): void {
  const { title, rows, notes } = machineTable(machines, language);
  screen.heading('', title);
  const widths = en.columns.map((_, at) => rows.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), 0));
  for (const row of rows) {
    const cells = row.map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell)));
    screen.command(INDENT, cells.join('  ').trimEnd());
  }
  for (const { text, run } of notes) {
    screen.text(INDENT, text);
    if (run) screen.command(ITEM, run);
  }
}
