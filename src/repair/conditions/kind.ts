import type { Reason } from '../../text/input-error.js';
import type { Site } from '../site.js';

/** Something that can be asked of the live system: to guard a step, to wait for, or to verify a repair by. */
export interface ConditionKind<C extends { is: string }> {
  name: C['is'];
  /** A clause, as in "wait until …". */
  describe(condition: C): Reason;
  /** Reads afresh, and says in a sentence why it does not hold; undefined if it does. What throws does not hold. */
  obstacle(condition: C, site: Site): Promise<Reason | undefined>;
}
