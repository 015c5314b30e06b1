// A zip that is a file is read by its directory, in Node and in the page by different code.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { diagnose } from '../../src/index.js';
import * as page from '../../src/sources/archives/zip-directory.browser.js';
import * as node from '../../src/sources/archives/zip-directory.js';
import { zip } from '../support/archives.js';
import { folderWith } from '../support/command.js';

const END_BYTES = 22;
const saved = (bytes) => join(folderWith({ 'logs.zip': bytes }), 'logs.zip');
const hashes = (count) =>
  Array.from({ length: count }, (_, i) => `${createHash('sha256').update(String(i)).digest('hex')}\n`).join('');

/** Adds the records of APPNOTE 4.3.14 and 4.3.15, which hold a count that is too large for the usual one. */
function listing(count, bytes) {
  const [body, end] = [bytes.subarray(0, -END_BYTES), bytes.subarray(-END_BYTES)];
  const records = Buffer.alloc(76);
  records.writeUInt32LE(0x06064b50, 0);
  const fields = { 4: 44, 24: count, 32: count, 40: end.readUInt32LE(12), 48: end.readUInt32LE(16) };
  for (const [at, value] of Object.entries({ ...fields, 56: 0x07064b50, 64: body.length, 72: 1 }))
    records.writeUInt32LE(value, Number(at));
  return Buffer.concat([body, records, end]);
}

describe.each([
  ['Node', (bytes, onRead) => node.indexedZipEntries(saved(bytes), onRead)],
  ['the page', (bytes, onRead) => page.indexedZipEntries(new Blob([bytes]), onRead)],
])('in %s', (_, open) => {
  async function unpacked(bytes, onRead = (_) => {}) {
    const files = {};
    for await (const { name, chunks } of await open(bytes, onRead)) files[name] = String(await buffer(chunks));
    return files;
  }

  test('entries of every size come whole, and their packed bytes are counted', async () => {
    const files = Object.fromEntries([0, 1, 65_535, 65_536, 65_537, 650_000].map((n) => [n, hashes(1e4).slice(0, n)]));
    const bytes = zip(files);
    let read = 0;
    expect(await unpacked(bytes, (count) => (read += count))).toEqual(files);
    expect(read / bytes.length).toBeCloseTo(1, 2);
  });

  test.each([3, 600])('a small entry that is said to hold %i bytes, and does not, is damaged', async (size) => {
    const bytes = zip({ 'a.log': hashes(2) });
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    await expect(unpacked(bytes)).rejects.toThrow('it is damaged');
  });

  test('too many entries are refused before any is read', async () => {
    const bytes = zip({ 'a.log': 'a\n' });
    expect(await unpacked(listing(1, bytes))).toEqual({ 'a.log': 'a\n' });
    await expect(unpacked(listing(200_001, bytes))).rejects.toThrow('more than 200,000 entries, and none was read');
  });
});

test('progress through a zip rises to its size', async () => {
  const shares = [];
  await diagnose([saved(zip({ 'a.log': hashes(30_000) }))], {
    onProgress: ({ bytes, totalBytes }) => shares.push(bytes / totalBytes),
  });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect([shares.some((share) => share > 0.4 && share < 0.6), shares.at(-1)]).toEqual([true, 1]);
});
