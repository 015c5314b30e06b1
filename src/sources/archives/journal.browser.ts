import { InputError } from '../../text/input-error.js';
import type * as node from './journal.js';
import { NEEDS_JOURNALCTL } from './journal-refusal.js';

export const journalText: typeof node.journalText = () => {
  throw new InputError(NEEDS_JOURNALCTL);
};
