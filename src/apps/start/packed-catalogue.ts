import { readBuilt } from '#built-files';
import type { Catalogue } from '../../engine/rule-set.js';
import type { Recogniser } from '../../rules/rule.js';

// `#catalogue` for the command. Parsing every rule would double the time of a paste, so this parses only those that the
// input calls for. scripts/catalogue.mjs writes the file.

interface Index {
  ids: string[];
  offsets: number[];
  anchors: string;
}

const HEADER_BYTES = 10;
const pack = readBuilt('rules.pack');
const read = (from: number, to: number, encoding: BufferEncoding): string => pack.toString(encoding, from, to);

const numbersAt = HEADER_BYTES + Number(read(0, HEADER_BYTES, 'latin1'));
const { ids, offsets, anchors: joined }: Index = JSON.parse(read(HEADER_BYTES, numbersAt, 'latin1'));
const anchors = joined.split(' ');
const numbers = new Int32Array(anchors.length * 2);
const bodiesAt = numbersAt + pack.copy(new Uint8Array(numbers.buffer), 0, numbersAt, numbersAt + numbers.byteLength);
const offsetOf = (number: number): number => bodiesAt + (offsets[number] as number);

export const catalogue: Catalogue = {
  ids,
  load: (number): Recogniser => JSON.parse(read(offsetOf(number), offsetOf(number + 1), 'utf8')),
  table: { anchors, targets: numbers.subarray(0, anchors.length), slots: numbers.subarray(anchors.length) },
};
