import type { Shown, ShownItems, ShownKind } from '../../../model/host/shown.js';
import type { Output, Reader } from '../output.js';

/** An item, with the index of the output's line that shows it. */
export type Item = { [Kind in ShownKind]: [index: number, kind: Kind, item: ShownItems[Kind]] }[ShownKind];

interface HostReader extends Omit<Reader, 'read'> {
  /** `lines` are trimmed. */
  items(lines: readonly string[], output: Output): Iterable<Item>;
  /** The node that the output itself names. */
  nodeIn?(lines: readonly string[]): string | undefined;
}

/** No node has more of anything that is read here. */
const MOST_ITEMS = 5000;

/** A reader of what a command prints about the machine that it runs on. */
export function hostReader({ items, nodeIn, ...reader }: HostReader): Reader {
  return {
    ...reader,
    *read(output) {
      const { source } = output.origin;
      const lines = output.lines.map((line) => line.trim());
      const shown = [...items(lines, output)].slice(0, MOST_ITEMS).map(([index, kind, item]) => {
        const at = { source, line: output.line + index, text: (lines[index] ?? '').replace(/\s+/g, ' ').slice(0, 500) };
        return { ...item, kind, at } as Shown;
      });
      const lastLine = output.line + lines.length - 1;
      if (shown.length)
        yield { type: 'host-view', view: { node: nodeIn?.(lines) ?? output.node, source, lastLine, items: shown } };
    },
  };
}

/** Each line that has the form, with its index and groups. */
export function* rowsOf(lines: readonly string[], form: RegExp): Generator<[index: number, ...groups: string[]]> {
  for (const [index, line] of lines.entries()) {
    const [row, ...groups] = form.exec(line) ?? [];
    if (row !== undefined) yield [index, ...groups];
  }
}

export const wordsOf = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith('-'));

/** As `df -h` and `free -h` write amounts. One without a letter counts in `unit`. */
export function amountOf(text = '', unit = 1): number {
  const [, number = '', letter = ''] = /^([\d.,]+)([BKMGTPk]?)/.exec(text) ?? [];
  return Number(number.replace(',', '.')) * (letter ? 1024 ** 'BKMGTP'.indexOf(letter.toUpperCase()) : unit);
}
