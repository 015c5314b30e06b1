import type { Command } from '../output.js';
import { amountOf, hostReader, type Item, rowsOf } from './host-reader.js';

const DF_HEADER = /^(?:Filesystem|文件系统)\s.*(?:Mounted on|挂载点)$/;
const AMOUNT = String.raw`(\d[\d.,]*[BKMGTPk]?i?)`;
/** A long device name stands on a line of its own. */
const DF_ROW = new RegExp(
  String.raw`^(?:(\S+)\s+)?(?:\S+\s+)??${AMOUNT}\s+${AMOUNT}\s+${AMOUNT}\s+(\d{1,3})%\s+(/\S*)$`,
);
/** These are full by design, or are no disk. */
const NO_DISK = /^(?:\/dev\/(?:loop|sr|root$)|composefs|tmpfs|devtmpfs|shm|udev|overlay)/;

const hasFlag = (command: Command | undefined, letter: string): boolean =>
  command?.args.some((arg) => new RegExp(`^-[a-zA-Z]*${letter}`).test(arg)) ?? false;

export const df = hostReader({
  name: 'df',
  reads: ({ program }) => program === 'df',
  startsAt: (line) => DF_HEADER.test(line),
  *items(lines, { command }): Generator<Item> {
    let measure: 'space' | 'inodes' = hasFlag(command, 'i') ? 'inodes' : 'space';
    for (const [index, line] of lines.entries()) {
      if (DF_HEADER.test(line)) measure = /Inode/.test(line) ? 'inodes' : 'space';
      const [, device = '', total, , free, percent, path] = (line.length < 400 && DF_ROW.exec(line)) || [];
      // A root that is an image is always full, and small. One on a real disk may be called /dev/root too.
      const isImage = NO_DISK.test(device) && !(device === '/dev/root' && amountOf(total, 1024) > 4 * 2 ** 30);
      const unit = measure === 'inodes' ? 1 : hasFlag(command, 'm') ? 2 ** 20 : 1024;
      if (path && !isImage)
        yield [
          index,
          'fileSystem',
          { path, measure, total: amountOf(total, unit), free: amountOf(free, unit), percent: Number(percent) },
        ];
    }
  },
});

const FREE_HEADER = /^(?:total|总计)\s+(?:used|已用)\s+(?:free|空闲)\s/;
const MEMORY = new RegExp(String.raw`^(?:Mem:|内存：)\s*${AMOUNT}(?:\s+\S+){4}\s+${AMOUNT}$`);
const SWAP = new RegExp(String.raw`^(?:Swap:|交换：)\s*${AMOUNT}\s+\S+\s+\S+$`);

export const free = hostReader({
  name: 'free',
  reads: ({ program }) => program === 'free',
  startsAt: (line) => FREE_HEADER.test(line),
  *items(lines, { command }): Generator<Item> {
    const power = hasFlag(command, 'b') ? 0 : hasFlag(command, 'm') ? 2 : hasFlag(command, 'g') ? 3 : 1;
    // Before procps 3.3.10 the last column is the cache. Without the command, a bare number has no known unit.
    const hasAvailable = lines.some((line) => FREE_HEADER.test(line) && /(?:available|可用)$/.test(line));
    for (const [index, total = '', available] of hasAvailable && power < 3 ? rowsOf(lines, MEMORY) : [])
      if (command || /[A-Z]/.test(total))
        yield [
          index,
          'memory',
          { total: amountOf(total, 1024 ** power), available: amountOf(available, 1024 ** power) },
        ];
    for (const [index, total] of power < 3 ? rowsOf(lines, SWAP) : [])
      yield [index, 'swap', { total: amountOf(total, 1024 ** power) }];
  },
});
