import { isSecretField } from './names.js';
import type { Span } from './spans.js';

const KEY_BEGINS = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/;
/** A 16,384-bit RSA key has 200 lines. A key that was cut short must not swallow the rest of the text. */
const LONGEST_KEY = 250;
/** What a log, grep, or a numbering of lines puts before each line. */
const HEADER =
  /^(?:(?:[A-Z][a-z]{2} +\d+ [\d:.]{8,15}|\d{4}-\d\d-\d\dT\S{8,25})(?: std(?:out|err) [FP]| \S{1,253} [\w.@-]{1,64}(?:\[\d+\])?:)?| {0,6}\d{1,6}(?=\t)|(?:[\w./-]{1,200}\.(?:ya?ml|json|txt|log)[:-](?:\d{1,6}[:-])?|\d{1,6}[:-](?=\s|[a-zA-Z]+:)))/;
const FIELD = /^["']?([\w./-]{1,253})["']?:(?:[ \t]{1,200}(\S.*)|\s*)$/;

/** A line of YAML or of indented JSON. */
export interface Outline {
  /** Counts the marks of a list, a diff and a quotation too. */
  indent: number;
  /** Where its own text starts. */
  start: number;
  key: string;
  /** The last part of the line, without white space after it. */
  value: string;
  end: number;
}

export function outlineOf(line: string): Outline {
  const header = HEADER.exec(line)?.[0].length ?? 0;
  const indent = /^(?:[ \t>]|&gt;|[+-](?=\s)|^[+-](?=\w+:))*/.exec(line.slice(header, header + 400))?.[0].length ?? 0;
  const text = line.slice(header + indent).trimEnd();
  const [, key = '', value = ''] = FIELD.exec(text) ?? ['', '', text];
  return { indent, start: header + indent, key, value, end: header + indent + text.length };
}

/** Where the value is, within any quotes. */
export function spanOfValue({ value, end }: Outline): Span {
  const [, open = '', close = ''] = /^(["']).*(\1,?)$/.exec(value) ?? [];
  return [end - value.length + open.length, end - close.length];
}

/** The value of a variable whose name comes in the next line. */
export function valueNamedNext(outline: Outline, line: string, next: string): Span[] {
  if (outline.key !== 'value' || !line.slice(0, outline.start).endsWith('- ')) return [];
  const { key, value } = outlineOf(next);
  return key === 'name' && isSecretField(value.replace(/["']/g, '')) ? [spanOfValue(outline)] : [];
}

/** The lines of a private key in PEM. */
export class KeyLines {
  private left = 0;

  note(line: string): void {
    const begin = line.includes('PRIVATE KEY') ? line.search(KEY_BEGINS) : -1;
    if (begin >= 0 && !line.includes('-----END', begin)) this.left = LONGEST_KEY;
  }

  secretsIn(line: string): Span[] {
    if (!this.left) return [];
    this.left--;
    const runs = (form: RegExp, text = line): Span[] =>
      Array.from(text.matchAll(form), ({ 0: run, index }) => [index, index + run.length]);
    const end = line.indexOf('-----END');
    // Each line may have a log's header before it. Only a key's last line is short.
    const long = runs(/[A-Za-z\d+/=]{16,}/g);
    if (end < 0 && (long.length || /^[\s>]*(?:$|Proc-Type|DEK-Info|Version:|Comment:)/.test(line))) return long;
    this.left = 0;
    return runs(/(?<![A-Za-z\d+/=])[A-Za-z\d+/=]+(?=\s?$)/g, end < 0 ? line : line.slice(0, end));
  }
}

/** The lines that are indented under a secret field, or under a Secret's `data`. */
export class IndentedLines {
  private block: { indent: number; holds: 'text' | 'map'; entryIndent?: number } | undefined;
  private keyBefore = '';

  /** `isSecret` is whether an earlier line has said that this one's value is secret. */
  note({ key, value, indent }: Outline, isSecret: boolean): void {
    if (this.block || !key) return;
    this.open(key, value, indent, isSecret);
    // cloud-init lists users' passwords under this key, after other settings.
    if (key !== 'expire') this.keyBefore = key;
  }

  private open(key: string, value: string, indent: number, isSecret: boolean): void {
    // kubectl prints a Secret's data before its kind, so all such data is taken for a Secret's.
    if (
      /^(?:data|stringData|binaryData|secretData|secureJsonData|basic_auth_users|passwords)$/.test(key) &&
      /^\{?$/.test(value)
    )
      this.block = { indent, holds: 'map' };
    else if (
      /^[|>][+-]?\d?$/.test(value) &&
      (isSecret || isSecretField(key) || (key === 'list' && this.keyBefore === 'chpasswd'))
    )
      this.block = { indent, holds: 'text' };
  }

  secretsIn(outline: Outline): Span[] {
    const { indent, start, end, key, value } = outline;
    if (!this.block || start === end) return [];
    if (indent <= this.block.indent) {
      this.block = undefined;
      return [];
    }
    this.block.entryIndent ??= indent;
    if (this.block.holds === 'text' || indent > this.block.entryIndent || !key) return [[start, end]];
    return /^[|>][+-]?\d?$/.test(value) ? [] : [spanOfValue(outline)];
  }
}
