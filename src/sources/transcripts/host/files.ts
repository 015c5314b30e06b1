import type { Command } from '../output.js';
import { hostReader, type Item, rowsOf, wordsOf } from './host-reader.js';

const MISSING =
  /^ls: (?:cannot access |无法访问 ?)?['‘"]?([/~][^'’":]*)['’"]?: (?:No such file or directory|没有那个文件或目录)$/;
const LONG_ROW = /^([-dlscbp])[-rwxsStT]{9}[.+]?\s+\d+\s.{0,200}?\d\s(\/\S*|[^\s/]+)(?: -> \S+)?$/;
const TYPES: Record<string, 'file' | 'folder'> = { '-': 'file', d: 'folder' };

export const ls = hostReader({
  name: 'ls',
  reads: ({ program, args, rest }) =>
    program === 'ls' && !rest.includes('wc') && args.some((arg) => /^(?:[/~]|\$HOME)/.test(arg)),
  *items(lines, { command }): Generator<Item> {
    for (const [index, path = ''] of rowsOf(lines, MISSING)) yield [index, 'file', { path, isThere: false }];
    const [only, other] = wordsOf(command?.args ?? []);
    let folder = other ? undefined : only;
    for (const [index, line] of lines.entries()) {
      folder = /^(\/\S+):$/.exec(line)?.[1] ?? folder;
      const [, letter = '', name] = LONG_ROW.exec(line) ?? [];
      // Only the long form is taken: bare names look like any other words.
      if (!name || (name[0] !== '/' && !folder)) continue;
      const path = name[0] === '/' ? name : `${folder?.replace(/\/$/, '')}/${name}`;
      yield [index, 'file', { path, isThere: true, type: TYPES[letter] }];
    }
  },
});

const printsPaths = ({ program, args, rest }: Command): boolean =>
  !rest.includes('wc') &&
  (program === 'find' ||
    (args.includes('exec') && args.includes('find')) ||
    (program === 'grep' && args.some((arg) => /^-[a-zA-Z]*l/.test(arg))) ||
    (program === 'ss' && args.some((arg) => /^-[a-z]*x/.test(arg))));

export const paths = hostReader({
  name: 'find, grep -l, ss -x',
  reads: printsPaths,
  *items(lines): Generator<Item> {
    for (const [index, alone, socket] of rowsOf(lines, /^(\.?\/\S+)$|^u_str\s+LISTEN\s+\d+\s+\d+\s+(\/\S+)/))
      yield [index, 'file', { path: alone ?? socket ?? '', isThere: true }];
  },
});

const FOUND = /^([\w.+-]+) (?:is (?:hashed \()?|是 ?)\//;
const NOT_FOUND = /^(?:-?\w+: (?:line \d+: )?type: )?([\w.+-]+)(?:: | |：)(?:not found|未找到)$/;

export const programs = hostReader({
  name: 'type',
  reads: ({ program }) => program === 'type',
  *items(lines): Generator<Item> {
    for (const [index, name = ''] of rowsOf(lines, FOUND)) yield [index, 'program', { name, isInstalled: true }];
    for (const [index, name = ''] of rowsOf(lines, NOT_FOUND)) yield [index, 'program', { name, isInstalled: false }];
  },
});

export const mounts = hostReader({
  name: 'findmnt, /proc/mounts',
  reads: ({ program, args }) =>
    program === 'findmnt' || (/^(?:cat|grep)$/.test(program) && args.includes('/proc/mounts')),
  *items(lines, { command }): Generator<Item> {
    const row =
      command?.program === 'findmnt'
        ? /^[├└│─|`\s-]*(\/\S*)\s+\S+\s+(\S+)\s+(r[ow])\b/
        : /^\S+ (\/\S*) (\S+) (r[ow])\b/;
    for (const [index, path = '', type = '', mode] of rowsOf(lines, row))
      yield [index, 'mount', { path, type, isReadOnly: mode === 'ro' }];
  },
});

export const images = hostReader({
  name: 'crictl images, docker images, ctr images check',
  reads: ({ program, args }) => /^(?:crictl|docker|ctr)$/.test(program) && args.includes('images'),
  *items(lines): Generator<Item> {
    for (const [index, name, tag] of rowsOf(lines, /^([a-z\d][\w./:-]*)\s+([\w.-]+)\s+[\da-f]{12,64}\s/))
      yield [index, 'image', { name: `${name}:${tag}`, isComplete: true }];
    for (const [index, name = '', state] of rowsOf(
      lines,
      /^(\S+)\s+application\/\S+\s+sha256:\S+\s+((?:in)?complete) /,
    ))
      yield [index, 'image', { name, isComplete: state === 'complete' }];
  },
});
