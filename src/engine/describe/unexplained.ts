import type { UnexplainedError } from '../../model/report/report.js';
import { printable } from '../../text/clean.js';
import { shortened } from '../../text/masking/cut.js';
import { mask } from '../../text/masking/redact.js';
import type { Stream } from '../match/tally.js';

const MOST_LISTED = 20;
const LONGEST_TEXT = 1000;

/** What stays the same between repeats of one error: its words, without those that hold a digit or a path. */
export function shapeOf(text: string): string {
  const words = text.slice(0, 600).split(/[\s"'\\=,()[\]{}]+/);
  return words.filter((word) => !/[\d/]/.test(word)).join(' ');
}

/** The most frequent first. */
export function groupUnexplained(streams: readonly Stream[], quoted: ReadonlySet<string>): UnexplainedError[] {
  const groups = new Map<string, UnexplainedError>();
  for (const { origin, tally } of streams) {
    for (const [shape, { text, count, line }] of tally.unexplained) {
      if (quoted.has(text)) continue;
      const group = groups.get(shape) ?? { text, count: 0, source: origin.source, line };
      groups.set(shape, { ...group, count: group.count + count });
    }
  }
  return [...groups.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_LISTED)
    .map((group) => ({
      ...group,
      text: shortened(mask(group.text), LONGEST_TEXT),
      source: mask(printable(group.source)),
    }));
}
