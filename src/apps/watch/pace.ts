import { MINUTE, SECOND } from '../../text/time.js';

/** Every wait of a watch, in milliseconds. docs/monitoring.md states these. */
export const PACE = {
  /** Between two checks when nothing changes. */
  interval: 10 * SECOND,
  /** Changes come in bursts. */
  debounce: SECOND,
  leastGap: 2 * SECOND,
  /** A finding must be gone for this long before it has ended. */
  endsAfter: 5 * SECOND,
  firstRetry: SECOND,
  longestRetry: MINUTE,
  /** The server is asked to end a watch after this, or up to twice this. */
  watchFor: 30 * SECOND,
  /** A watch that outlives that by this much has lost its connection. */
  overdue: 15 * SECOND,
  /** A resumed watch gets this long to deliver what was missed, or to say that it has expired. */
  catchUp: 300,
  /** Mends whatever a watch may have missed without saying so. */
  listAnewAfter: 60 * MINUTE,
  /** Between two searches of the kinds that are not watched. */
  search: 5 * MINUTE,
};

export type Pace = typeof PACE;

/** Doubles with each failure. Its last fifth is left to chance, so that many clients do not come back together. */
export const backOff = (failures: number, first: number, longest: number): number =>
  Math.min(first * 2 ** (failures - 1), longest) * (1 - Math.random() / 5);
