import type { Container } from '../../../model/host/shown.js';
import type { Command } from '../output.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

const NAME = '([a-z0-9][a-z0-9.-]{0,252})';
const CRI_ROW = new RegExp(
  String.raw`^[\da-f]{13,64}\s.{0,400}? ago\s+(Running|Exited|Created|Unknown)\s+${NAME}\s+(\d+)\s+[\da-f]{13,64}(?:\s+${NAME})?(?:\s+${NAME})?$`,
);
const DOCKER_ROW = /^[\da-f]{12,64}\s.{0,400}? ago\s+(Up|Exited|Restarting|Created|Dead)\b.{0,600}\s([\w.-]+)$/;
const SANDBOX_ROW = /^[\da-f]{13,64}\s.{0,40}? ago\s+(?:Ready|NotReady)\s/;
const STATES: Record<string, Container['state']> = {
  Running: 'running',
  Up: 'running',
  Exited: 'exited',
  Restarting: 'restarting',
};

const lists = ({ program, args }: Command, tool: string, verb: string): boolean =>
  program === tool && args.includes(verb);
const isCounted = ({ rest }: Command): boolean => /^\| ?wc -l$/.test(rest);

export const crictlPs = hostReader({
  name: 'crictl ps',
  reads: (command) => lists(command, 'crictl', 'ps'),
  startsAt: (line) => /^CONTAINER(?: ID)?\s+IMAGE\s+CREATED\s+STATE\s/.test(line),
  *items(lines): Generator<Item> {
    for (const [index, state = '', name = '', attempt, pod, namespace] of rowsOf(lines, CRI_ROW))
      yield [
        index,
        'container',
        {
          name,
          pod: pod === 'unknown' ? undefined : pod,
          namespace,
          state: STATES[state] ?? 'other',
          attempt: Number(attempt),
        },
      ];
  },
});

export const dockerPs = hostReader({
  name: 'docker ps',
  reads: (command) => lists(command, 'docker', 'ps'),
  startsAt: (line) => /^CONTAINER ID\s+IMAGE\s+COMMAND\s/.test(line),
  *items(lines): Generator<Item> {
    for (const [index, word = '', whole = ''] of rowsOf(lines, DOCKER_ROW)) {
      // The kubelet names its containers k8s_NAME_POD_NAMESPACE_UID_ATTEMPT, and its sandboxes POD.
      const [, name = whole, pod, namespace, attempt] = /^k8s_([^_]+)_([^_]+)_([^_]+)_[^_]+_(\d+)$/.exec(whole) ?? [];
      if (name !== 'POD')
        yield [
          index,
          'container',
          { name, pod, namespace, state: STATES[word] ?? 'other', attempt: attempt ? Number(attempt) : undefined },
        ];
    }
  },
});

/** The one number that `wc -l` printed. */
function* counted(lines: readonly string[], of: 'reservations' | 'sandboxes', others = 0): Generator<Item> {
  const index = lines.findIndex(Boolean);
  if (/^\d{1,7}$/.test(lines[index] ?? ''))
    yield [index, 'count', { of, count: Math.max(0, Number(lines[index]) - others) }];
}

export const crictlPods = hostReader({
  name: 'crictl pods',
  reads: (command) =>
    lists(command, 'crictl', 'pods') && !command.args.some((arg) => /^--(?:name|state|label|id)/.test(arg)),
  *items(lines, { command, isWhole }): Generator<Item> {
    const rows = [...rowsOf(lines, SANDBOX_ROW)];
    if (command && isCounted(command)) yield* counted(lines, 'sandboxes', command.args.includes('-q') ? 0 : 1);
    else if (isWhole && rows[0]) yield [rows[0][0], 'count', { of: 'sandboxes', count: rows.length }];
  },
});

/** host-local keeps a file for each address, and beside them `lock` and `last_reserved_ip.0`. */
export const reservations = hostReader({
  name: 'the count of /var/lib/cni/networks',
  reads: (command) => {
    const { program, args } = command;
    const folder = program === 'find' ? /^\/var\/lib\/cni\/networks\b/ : /^\/var\/lib\/cni\/networks\/[\w.-]+\/?$/;
    return (
      /^(?:find|ls)$/.test(program) &&
      args.some((arg) => folder.test(arg)) &&
      isCounted(command) &&
      !args.some((arg) => /^-(?:m|c)(?:min|time)/.test(arg))
    );
  },
  items: (lines, { command }) => counted(lines, 'reservations', command?.args.includes('-name') ? 0 : 2),
});
