import { InputError } from '../../text/input-error.js';

const CHUNK_BYTES = 2 << 20;

export async function bytesOfBlob(blob: Blob, from: number, length: number): Promise<Buffer> {
  try {
    return Buffer.from(await blob.slice(from, from + length).arrayBuffer());
  } catch {
    throw new InputError({
      en: 'the browser could not read it: it has changed since it was chosen, or is not yours to read. Choose a copy',
      zh: '浏览器无法读取：文件在选择之后被改动过，或者没有读取权限。请拷贝一份再选择',
    });
  }
}

export async function* chunksOfBlob(blob: Blob): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) yield await bytesOfBlob(blob, at, CHUNK_BYTES);
}
