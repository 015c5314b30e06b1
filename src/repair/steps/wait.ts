import { SECOND } from '../../text/time.js';
import { type Condition, describeCondition, waitFor } from '../conditions/index.js';
import { NotYet } from '../run/halt.js';
import type { StepBase, StepKind } from './kind.js';

/** For what a later step needs. If it runs out, the repair stays unfinished, and the next `fix` goes on from here. */
export interface Wait extends StepBase {
  kind: 'wait';
  until: Condition;
  seconds: number;
  /** Waits when undoing too, as between two restarts. */
  onUndo?: boolean | undefined;
}

export const wait: StepKind<Wait> = {
  name: 'wait',
  scope: undefined,
  describe({ until, seconds }) {
    const { en, zh } = describeCondition(until);
    return { text: { en: `Wait up to ${seconds} s until ${en}`, zh: `等待（最多 ${seconds} 秒），直到 ${zh}` } };
  },
  isDone: async () => false,
  async apply({ until, seconds }, { site }) {
    const obstacle = await waitFor([until], site, seconds * SECOND);
    if (obstacle) throw new NotYet(obstacle);
  },
  undoing: ({ onUndo }) => (onUndo ? { how: 'repeat' } : undefined),
};
