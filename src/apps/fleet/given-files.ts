import { closeSync, openSync, readSync } from 'node:fs';
import { textOf } from '../../sources/bytes/encoding.js';
import { isBinary } from '../../text/decode.js';
import { reasonFor } from '../../text/failure.js';
import { InputError } from '../../text/input-error.js';

const LARGEST_FILE = 8 << 20;

/** Text however it was saved. */
export async function savedText(bytes: Uint8Array): Promise<string> {
  const text = await textOf(bytes);
  if (isBinary(Buffer.from(text))) throw new InputError({ en: 'it is not text', zh: '这不是文本文件' });
  return text;
}

/** Reads to the end and not to a size, because the path may be a pipe. */
function bytesOf(descriptor: number): Buffer {
  const buffer = Buffer.allocUnsafe(LARGEST_FILE + 1);
  for (let size = 0; size < buffer.length; ) {
    const count = readSync(descriptor, buffer, size, buffer.length - size, null);
    if (!count) return buffer.subarray(0, size);
    size += count;
  }
  throw new InputError({
    en: 'it is over 8 MiB, so it cannot be the right file',
    zh: '文件超过 8 MiB，应该是给错了文件',
  });
}

/** A small text file that a flag names. `-` is standard input. */
export async function readSavedText(path: string): Promise<string> {
  let descriptor = 0;
  try {
    if (path !== '-') descriptor = openSync(path, 'r');
    return await savedText(bytesOf(descriptor));
  } catch (error) {
    const { en, zh } = reasonFor(error);
    throw new InputError({ en: `Cannot read ${path}: ${en}.`, zh: `无法读取 ${path}：${zh}。` });
  } finally {
    if (descriptor) closeSync(descriptor);
  }
}

/** The certificates of a CA file, without any key that is kept beside them. */
export async function readAuthority(path: string): Promise<string> {
  const blocks = (await readSavedText(path)).match(
    /-----BEGIN CERTIFICATE-----[\w+/=\r\n\t ]+-----END CERTIFICATE-----/g,
  );
  if (blocks) return `${blocks.join('\n').replace(/[\r\t ]*\n[\t ]*/g, '\n')}\n`;
  throw new InputError({
    en: `${path} holds no PEM certificate. Give the file that begins with "-----BEGIN CERTIFICATE-----".`,
    zh: `${path} 里没有 PEM 证书。请指定以“-----BEGIN CERTIFICATE-----”开头的文件。`,
  });
}
