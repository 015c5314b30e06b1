import { openSync, readSync } from 'node:fs';
import type { Catalogue } from '../../engine/rule-set.js';
import type { Recogniser } from '../../rules/rule.js';

// Parsing every rule would double the time of a paste. The quick bundle has this in place of the generated catalogue,
// and reads from a data file only the rules that its input calls for. See scripts/build.mjs.

interface Index {
  ids: string[];
  offsets: number[];
  anchors: string;
}

const HEADER_BYTES = 10;
const descriptor = openSync(`${__dirname}/rules.pack`, 'r');

function read(from: number, to: number, encoding: BufferEncoding): string {
  const bytes = Buffer.allocUnsafe(to - from);
  return bytes.toString(encoding, 0, readSync(descriptor, bytes, 0, bytes.length, from));
}

const numbersAt = HEADER_BYTES + Number(read(0, HEADER_BYTES, 'latin1'));
const { ids, offsets, anchors: joined }: Index = JSON.parse(read(HEADER_BYTES, numbersAt, 'latin1'));
const anchors = joined.split(' ');
const numbers = new Int32Array(anchors.length * 2);
const bodiesAt = numbersAt + readSync(descriptor, numbers, 0, numbers.byteLength, numbersAt);
const offsetOf = (number: number): number => bodiesAt + (offsets[number] as number);

export const catalogue: Catalogue = {
  ids,
  load: (number): Recogniser => JSON.parse(read(offsetOf(number), offsetOf(number + 1), 'utf8')),
  whole: (): Recogniser[] => require(`${__dirname}/whole.cjs`).catalogue.whole(),
  table: { anchors, targets: numbers.subarray(0, anchors.length), slots: numbers.subarray(anchors.length) },
};
