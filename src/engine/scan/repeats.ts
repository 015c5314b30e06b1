import { appendTally, recur, type Sighting, shareEmptyParts, type Tally } from '../match/tally.js';
import type { Moment } from '../timeline/moment.js';

/**
 * Sightings that a scanner has already reported for a stream, cut down to what they add. Where faults are dense, nearly
 * every sighting of a block is one, and whole sightings would cost more to send than to find.
 */
interface Repeats {
  /** A key on each line. */
  keys: string;
  /** For each: the count, then the line, time and age of the first and of the last, which are NaN if unknown. */
  numbers: Float64Array;
}

export interface BlockResult {
  tally: Tally;
  repeats: Repeats;
  isLast: boolean;
  /** The targets of the noise that was read for nothing. */
  noise: readonly number[];
}

const MOST_REMEMBERED = 20_000;

/** Remembers one stream. Its blocks must be received in the order in which they were thinned. */
export class RepeatFinder {
  private readonly sent = new Map<string, string[]>();

  /** Takes the repeats out of the tally. */
  thin(tally: Tally): Repeats {
    const keys: string[] = [];
    const numbers: number[] = [];
    for (const [key, { samples, confidence, count, first, last }] of tally.sightings) {
      const known = this.sent.get(key);
      if (known?.includes(confidence) && samples.every(({ signature }) => known.includes(signature))) {
        keys.push(key);
        numbers.push(count);
        for (const { line, time, age } of [first, last]) numbers.push(line, time ?? Number.NaN, age ?? Number.NaN);
        tally.sightings.delete(key);
      } else if (known || (this.sent.size < MOST_REMEMBERED && !key.includes('\n'))) {
        // A copy, because a slice of a string keeps the whole text alive.
        const traits = [...(known ?? []), confidence, ...samples.map(({ signature }) => signature)];
        this.sent.set(known ? key : JSON.parse(JSON.stringify(key)), [...new Set(traits)]);
      }
    }
    return { keys: keys.join('\n'), numbers: Float64Array.from(numbers) };
  }
}

/** Adds the next block to its stream's tally. */
export function appendBlock(tally: Tally, { tally: next, repeats: { keys, numbers }, isLast }: BlockResult): void {
  const known = (at: number): number | undefined => (Number.isNaN(numbers[at]) ? undefined : numbers[at]);
  let at = 0;
  for (const key of keys ? keys.split('\n') : []) {
    // A key that found no room went under its bare id.
    const sighting = (tally.sightings.get(key) ?? tally.sightings.get(key.slice(0, key.indexOf(' ')))) as Sighting;
    const moment = (from: number): Moment => ({
      line: (numbers[from] as number) + tally.lines,
      time: known(from + 1),
      clock: sighting.last.clock,
      age: known(from + 2),
    });
    recur(sighting, numbers[at] as number, moment(at + 1), moment(at + 4));
    at += 7;
  }
  appendTally(tally, next);
  if (isLast) shareEmptyParts(tally);
}
