/** A row's cells by their headings. One that the table lacks is undefined. */
export type Cells = Record<string, string | undefined>;

export interface Column {
  heading: string;
  start: number;
}

const HEADING =
  /NOMINATED NODE|READINESS GATES|ACCESS MODES|RECLAIM POLICY|NODE SELECTOR|LAST SCHEDULE|(?:LAST|FIRST) SEEN|\S+/g;
const HEADER = /^(?:NAMESPACE\s+)?(?:NAME|LAST SEEN)\s+[A-Z][A-Z\s()_-]*$/;
/** A cell holds single spaces only in these forms: `3 (41s ago)`, `local (default)`, `a,b + 2 more...`, `80, 443`. */
const CELL = /\S+(?: \([^()]{1,30}\)| \+ \d+ more\.*|(?<=,) \S+| of \d+)?/g;
const MAY_BE_EMPTY = /^(?:REQUEST|LIMIT)$/;

export const isHeader = (line: string): boolean => HEADER.test(line);

export const columnsOf = (header: string): Column[] =>
  Array.from(header.matchAll(HEADING), ({ 0: heading, index }) => ({ heading, start: index }));

/** By position, which alone tells which cells are empty. */
function alignedCells(line: string, columns: readonly Column[]): string[] | undefined {
  const isAligned = columns.slice(1).every(({ start }) => !line.slice(start - 2, start).trim());
  const cells = columns.map(({ start }, i) => line.slice(i ? start : 0, columns[i + 1]?.start).trimEnd());
  if (!isAligned || cells.some((cell, i) => i > 0 && (cell[0] === ' ' || cell.includes('  ')))) return undefined;
  const filled = cells.findLastIndex(Boolean);
  const isCut = columns.slice(filled + 1).some(({ heading }) => !MAY_BE_EMPTY.test(heading));
  // A terminal may have wrapped the row in the middle of its last cell.
  return isCut ? cells.slice(0, filled) : cells;
}

export const wordsOf = (line: string): string[] => line.match(CELL) ?? [];

/** Undefined where the line does not fit the columns. Pastes often lose the spaces that align them. */
export function cellsOf(line: string, columns: readonly Column[]): Cells | undefined {
  const words = wordsOf(line);
  const cells = alignedCells(line, columns) ?? (words.length === columns.length ? words : undefined);
  return cells && Object.fromEntries(cells.map((cell, i) => [columns[i]?.heading, cell.trim()]));
}
