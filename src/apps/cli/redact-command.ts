import { statSync } from 'node:fs';
import type { Chunks } from '../../sources/bytes/byte-stream.js';
import { chunksOfFile, chunksOfStandardInput } from '../../sources/files/files.js';
import { printable } from '../../text/clean.js';
import { reasonFor } from '../../text/failure.js';
import { InputError } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { Pseudonyms } from '../../text/masking/pseudonyms.js';
import { piecesOf, redacted } from '../collect/redact-stream.js';
import { isTerminal, print, tell } from './console.js';

/** The flags of the commands whose output is for posting. */
export interface SharingFlags {
  lang: Language;
  hideHosts?: boolean;
  hideName?: string[];
}

export function pseudonymsFor({ hideHosts, hideName = [] }: SharingFlags): Pseudonyms | undefined {
  if (!hideHosts && !hideName.length) return undefined;
  const pseudonyms = new Pseudonyms();
  for (const name of hideName.flatMap((list) => list.split(','))) pseudonyms.add(name);
  return pseudonyms;
}

const PASTE = { en: 'Paste the text, then press Enter and Ctrl-D.\n', zh: '请粘贴内容，然后按回车，再按 Ctrl-D。\n' };

const MOST_HELD = 128 << 20;

/** A pipe cannot be read again, so it is kept. */
async function held(pipe: Chunks): Promise<() => Chunks> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of pipe) {
    bytes += chunk.length;
    if (bytes > MOST_HELD)
      throw new InputError({
        en: 'with --hide-hosts a pipe may have up to 128 MiB. Save it to a file, and name that',
        zh: '使用 --hide-hosts 时，管道输入最多 128 MiB。请先保存为文件，再指定该文件',
      });
    chunks.push(Buffer.from(chunk));
  }
  return async function* () {
    yield* chunks;
  };
}

export async function runRedact(path: string | undefined, flags: SharingFlags): Promise<number> {
  const pseudonyms = pseudonymsFor(flags);
  const file = path === '-' ? undefined : path;
  const read = (): Chunks => (file ? chunksOfFile({ path: file, size: undefined }) : chunksOfStandardInput());
  if (!file && isTerminal(0)) tell(PASTE[flags.lang]);
  try {
    // A name may appear long before the line that shows it to be a host's, so the text is read twice.
    const open = !pseudonyms || (file && statSync(file).isFile()) ? read : await held(read());
    if (pseudonyms) for await (const piece of piecesOf(open())) pseudonyms.learn(printable(piece));
    for await (const text of redacted(open(), pseudonyms)) print(text);
  } catch (error) {
    const { en, zh } = reasonFor(error);
    throw new InputError({ en: `Cannot clean ${file ?? 'stdin'}: ${en}.`, zh: `无法处理 ${file ?? 'stdin'}：${zh}。` });
  }
  return 0;
}
