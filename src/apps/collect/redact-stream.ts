import { asBuffer, type Chunks, peek } from '../../sources/bytes/byte-stream.js';
import { inUtf8 } from '../../sources/bytes/encoding.js';
import { sniffContainer } from '../../sources/files/sniff.js';
import { printable } from '../../text/clean.js';
import { decodeText, isBinary } from '../../text/decode.js';
import { InputError } from '../../text/input-error.js';
import type { Pseudonyms } from '../../text/masking/pseudonyms.js';
import { SecretLines } from '../../text/masking/secret-lines.js';

const HEAD_BYTES = 4096;
const LONGEST_LINE = 16 << 20;

async function textChunks(source: Chunks): Promise<Chunks> {
  const { head, chunks } = await peek(source, HEAD_BYTES);
  const container = sniffContainer(head);
  if (container === 'gzip')
    return plainChunks(await peek((await import('../../sources/archives/gzip.js')).gunzip(chunks), HEAD_BYTES));
  return plainChunks({ head, chunks });
}

async function plainChunks(saved: { head: Buffer; chunks: Chunks }): Promise<Chunks> {
  const { head, chunks } = await peek(inUtf8(saved.chunks, HEAD_BYTES), HEAD_BYTES);
  if (sniffContainer(saved.head) || isBinary(head))
    throw new InputError({
      en: 'it is an archive or binary data, and only text can be cleaned. Unpack it and give its files one at a time',
      zh: '这是压缩包或二进制数据，只能处理文本。请先解压，再逐个文件处理',
    });
  return chunks;
}

/** A text in any encoding, in pieces of whole lines. */
export async function* piecesOf(source: Chunks): AsyncGenerator<string> {
  const decoded = (parts: Buffer[]): string => decodeText(Buffer.concat(parts)).replace(/^\ufeff/, '');
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of await textChunks(source)) {
    const bytes = asBuffer(chunk);
    const end = bytes.lastIndexOf(0x0a) + 1;
    if (end) {
      yield decoded([...held, bytes.subarray(0, end)]);
      [held, heldBytes] = [[], 0];
    }
    held.push(bytes.subarray(end));
    heldBytes += bytes.length - end;
    if (heldBytes > LONGEST_LINE)
      throw new InputError({
        en: 'it has a line of over 16 MiB. Break it into lines first, as jq does for JSON',
        zh: '其中有一行超过 16 MiB。请先分行（JSON 可以用 jq）',
      });
  }
  if (heldBytes) yield decoded(held);
}

/** Colour codes and invisible characters go, since they could split a secret. */
function visible(line: string): string {
  const ending = line.endsWith('\r') ? '\r' : '';
  return (
    line
      .slice(0, line.length - ending.length)
      .split('\t')
      .map(printable)
      .join('\t') + ending
  );
}

/** The text as UTF-8, without its secrets; with `pseudonyms` that have learnt it, without its hosts too. */
export async function* redacted(source: Chunks, pseudonyms?: Pseudonyms): AsyncGenerator<string> {
  const lines = new SecretLines();
  const cleaned = (whole: readonly string[], next?: string): string => {
    const text = whole.map((line, i) => lines.mask(line, whole[i + 1] ?? next)).join('\n');
    return pseudonyms?.replace(text) ?? text;
  };
  let held: string[] = [];
  for await (const piece of piecesOf(source)) {
    const all = [...held, ...piece.split('\n').map(visible)];
    const unended = all.pop() as string;
    // The last line waits for the next, onto which a secret may be wrapped: a terminal sends a paste line by line.
    held = unended ? [] : all.splice(-1);
    if (all.length) yield `${cleaned(all, held[0] ?? unended)}\n`;
    if (unended) yield cleaned([unended]);
  }
  if (held.length) yield `${cleaned(held)}\n`;
}
