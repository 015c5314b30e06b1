import { type Clock, elapsed } from '../../text/time.js';

/** Where a record stands in its stream. */
export interface Moment {
  line: number;
  /** As it was written. */
  time?: number | undefined;
  clock?: Clock | undefined;
  /** Milliseconds before the output was taken, for an event that shows an age. */
  age?: number | undefined;
}

/** Milliseconds from one to the other, if they were measured in the same way. */
export function between(earlier: Moment, later: Moment): number | undefined {
  if (earlier.time !== undefined && later.time !== undefined)
    return earlier.clock === later.clock ? elapsed(earlier.time, later.time) : undefined;
  return earlier.age !== undefined && later.age !== undefined ? earlier.age - later.age : undefined;
}

/** A log may be newest first, and events come in no order, so the line decides only where time does not. */
export const isLater = (one: Moment, other: Moment): boolean => (between(other, one) || one.line - other.line) > 0;
