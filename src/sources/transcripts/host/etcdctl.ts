import type { Command } from '../output.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

/** It is often run in etcd's container. */
const runs = ({ program, args }: Command, words: string): boolean =>
  (program === 'etcdctl' || args.some((arg) => /(?:^|\/)etcdctl$/.test(arg))) &&
  ` ${args.join(' ')} `.includes(` ${words} `);

/** Of a table, or of the plain form with its commas. */
const cellsOf = (line: string): string[] =>
  (line.startsWith('|') ? line.slice(1, -1).split('|') : line.split(', ')).map((cell) => cell.trim());
const alarmsIn = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => [...line.matchAll(/alarm:([A-Z]+)/g)].map(([, alarm = '']) => alarm));

export const etcdStatus = hostReader({
  name: 'etcdctl endpoint status and health',
  reads: (command) => runs(command, 'endpoint status') || runs(command, 'endpoint health'),
  startsAt: (line) => /^\|\s+ENDPOINT\s+\|\s+(?:ID|HEALTH)\s/.test(line),
  *items(lines): Generator<Item> {
    const rows = [...lines.entries()].map(([index, line]) => ({ index, line, cells: cellsOf(line) }));
    const members = rows.filter(
      ({ cells }) => /^[\da-f]{8,16}$/.test(cells[1] ?? '') && cells.some((cell) => /^(?:true|false)$/.test(cell)),
    );
    // The first of a row's two truths says whether it leads. A write is committed only with a leader.
    const leader =
      members.find(({ cells }) => cells.find((cell) => /^(?:true|false)$/.test(cell)) === 'true') ??
      rows.find(
        ({ line, cells }) =>
          line.includes(' is healthy: successfully committed') || (cells.length === 4 && cells[1] === 'true'),
      );
    const leaderless = members.find(({ line }) => line.includes('etcdserver: no leader'));
    const shown = leader ?? leaderless;
    if (shown) yield [shown.index, 'etcdLeader', { hasLeader: leader !== undefined }];
    const alarmed = lines.findIndex((line) => line.includes('alarm:'));
    // Only since 3.4 does a row end in its errors. Long ones wrap onto lines of their own.
    const showsErrors = members.length > 0 && lines.some((line) => /\|\s+ERRORS\s+\|/.test(line));
    if (alarmed >= 0 || (showsErrors && !lines.some((line) => line.includes('memberID:'))))
      yield [alarmed < 0 ? (members[0]?.index ?? 0) : alarmed, 'etcdAlarms', { alarms: alarmsIn(lines) }];
  },
});

export const etcdAlarms = hostReader({
  name: 'etcdctl alarm list',
  reads: (command) => runs(command, 'alarm list'),
  *items(lines, { isWhole }): Generator<Item> {
    const index = lines.findIndex((line) => line.includes('alarm:'));
    // With no alarm it prints nothing.
    if (index >= 0 || (isWhole && !lines.some(Boolean)))
      yield [Math.max(0, index), 'etcdAlarms', { alarms: alarmsIn(lines) }];
  },
});

export const etcdMembers = hostReader({
  name: 'etcdctl member list',
  reads: (command) => runs(command, 'member list'),
  startsAt: (line) => /^\|\s+ID\s+\|\s+STATUS\s+\|\s+NAME\s/.test(line),
  *items(lines): Generator<Item> {
    for (const [index, id = '', status] of rowsOf(lines, /^(?:\|\s*)?([\da-f]{8,16})(?:,|\s+\|)\s+((?:un)?started)\b/))
      yield [
        index,
        'etcdMember',
        { id, isStarted: status === 'started', peer: /\/\/([\w.-]+):\d/.exec(lines[index] ?? '')?.[1] ?? '' },
      ];
  },
});
