import type { Command } from '../output.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

const ADDRESS = String.raw`(\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}:[\da-f:]{2,38})`;
const NAMESERVER = new RegExp(String.raw`^nameserver\s+${ADDRESS}`);
const HOSTS_ENTRY = new RegExp(String.raw`^${ADDRESS}\s+([\w.\s-]+?)\s*(?:#.*)?$`);

/** Only with their command: the same lines in a pod's own files say nothing of the node. */
const prints =
  (file: RegExp) =>
  ({ program, args }: Command): boolean =>
    /^(?:cat|grep|head|tail|less|more)$/.test(program) && args.some((arg) => file.test(arg));

export const hostsFile = hostReader({
  name: '/etc/hosts',
  reads: prints(/^\/etc\/hosts$/),
  *items(lines): Generator<Item> {
    for (const [index, address = '', names = ''] of rowsOf(
      lines.map((line) => line.slice(0, 400)),
      HOSTS_ENTRY,
    ))
      yield [index, 'hostsEntry', { address, names: names.toLowerCase().split(/\s+/) }];
  },
});

const RESOLV_CONF = /^\/(?:etc|run\/systemd\/resolve)\/resolv\.conf$/;

export const resolvConf = hostReader({
  name: 'resolv.conf',
  reads: prints(RESOLV_CONF),
  *items(lines, { command }): Generator<Item> {
    // Two files printed at once would read as one long list.
    const [file, other] = command?.args.filter((arg) => arg.startsWith('/')) ?? [];
    if (!file || other) return;
    const rows = [...rowsOf(lines, NAMESERVER)];
    if (rows[0]) yield [rows[0][0], 'resolvers', { file, addresses: rows.map(([, address = '']) => address) }];
  },
});

const bare = (name = ''): string => name.toLowerCase().replace(/\.$/, '');

export const lookups = hostReader({
  name: 'dig, nslookup, getent hosts',
  // Another server's answer says nothing of the node's own resolver.
  reads: ({ program, args }) =>
    (program === 'getent' && /hosts$/.test(args[0] ?? '')) ||
    (program === 'dig' && !args.some((arg) => arg.startsWith('@'))) ||
    (program === 'nslookup' && args.length === 1),
  *items(lines, { command }): Generator<Item> {
    const asked = command?.args.findLast((arg) => /^[a-z\d][\w-]*(?:\.[\w-]+)*\.?$/i.test(arg) && !/^A+$/.test(arg));
    const answer = new RegExp(String.raw`\sIN\s+A(?:AAA)?\s+${ADDRESS}$|^${ADDRESS}(?:\s|$)`);
    const at = lines.findIndex(
      (line, i) => answer.test(line) || (/^Address(?: \d)?:/.test(line) && lines[i - 1]?.startsWith('Name:')),
    );
    const failed = lines.findIndex((line) => /\bNXDOMAIN\b/.test(line));
    if (asked && Math.max(at, failed) >= 0)
      yield [at < 0 ? failed : at, 'lookup', { name: bare(asked), isResolved: at >= 0 }];
  },
});
