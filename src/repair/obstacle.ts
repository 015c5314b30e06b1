import type { Reason } from '../text/input-error.js';

/** Why something is not done, and what the reader can do about it. */
export interface Obstacle {
  reason: Reason;
  wayOut: Reason;
  /** A command for the way out. */
  run?: string | undefined;
}
