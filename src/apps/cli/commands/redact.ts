import { statSync } from 'node:fs';
import type { Command } from 'commander';
import type { Chunks } from '../../../sources/bytes/byte-stream.js';
import { chunksOfFile, chunksOfStandardInput } from '../../../sources/files/files.js';
import { printable } from '../../../text/clean.js';
import { reasonFor } from '../../../text/failure.js';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import type { Finish } from '../flags/options.js';
import { addSharingOptions, pseudonymsFor, type SharingFlags } from '../flags/sharing.js';
import { isTerminal, print, tell } from '../terminal/console.js';

const PASTE = { en: 'Paste the text, then press Enter and Ctrl-D.\n', zh: '请粘贴内容，然后按回车，再按 Ctrl-D。\n' };

const MOST_HELD = 128 << 20;

export function addRedact(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  addSharingOptions(program.command('redact'), language)
    .description(
      say({ en: 'print a text without its tokens, keys and passwords', zh: '去掉文本中的 token、私钥和密码后输出' }),
    )
    .argument('[path]', say({ en: 'by default standard input', zh: '默认读取标准输入' }))
    .action((path: string | undefined, flags: SharingFlags) => finish(runRedact(path, flags)));
}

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

async function runRedact(path: string | undefined, flags: SharingFlags): Promise<number> {
  const { piecesOf, redacted } = await import('../../collect/redact-stream.js');
  const pseudonyms = await pseudonymsFor(flags);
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
