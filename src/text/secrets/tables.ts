import { secrecyOf } from './names.js';
import type { Span } from './spans.js';
import { isHarmless } from './values.js';

const CELL = /[^\s|,](?:[^\s|,]| (?![\s|]))*/g;
const MAY_BE_HEADING = /pass|pwd|token|secret|key|密|口令|authentication_string/i;

const isSecretHeading = (cell: string): boolean =>
  /^(?:[\u4e00-\u9fff]{0,4}(?:密[码碼钥]|口令)|authentication_string)$/.test(cell) ||
  (/^\w+$/.test(cell) && !/^(?:KEY|SECRET|PASS)$/.test(cell) && (secrecyOf(cell) ?? 'doubtful') !== 'doubtful');

/** The cells under a heading such as "password", in a table of Markdown, SQL, CSV or aligned columns. */
export class SecretColumns {
  private columns: number[] = [];
  private width = 0;

  secretsIn(line: string): Span[] {
    if (line.length > 1000 || (!this.columns.length && !MAY_BE_HEADING.test(line))) return [];
    if (/^[\s|+:=-]+$/.test(line)) return [];
    const cells = [...line.matchAll(CELL)];
    if (this.columns.length && cells.length === this.width)
      return cells.flatMap(({ 0: cell, index }, i): Span[] =>
        this.columns.includes(i) && !isHarmless(cell) ? [[index, index + cell.length]] : [],
      );
    const isHeading =
      cells.length > 1 && cells.every(([cell]) => /^[A-Za-z_\u4e00-\u9fff][A-Za-z_ \u4e00-\u9fff]{0,30}$/.test(cell));
    this.columns = isHeading ? cells.flatMap(([cell], i) => (isSecretHeading(cell) ? i : [])) : [];
    this.width = cells.length;
    return [];
  }
}
