import type { StatusCondition } from '../../../model/objects/object-types.js';
import { type Field, fieldOf, linesIn } from './fields.js';
import { timeOf } from './values.js';

const ROW = /^([A-Za-z][\w./-]*)\s+(True|False|Unknown)(?:\s+(.*))?$/;
const TIME = /\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}\s*/g;

/** The table under `Conditions:`. A pod's has no reasons, and only a node's, a claim's and a namespace's have times. */
export function conditionsIn(description: Field): StatusCondition[] | undefined {
  if (!fieldOf(description, 'Conditions')) return undefined;
  return linesIn(description, 'Conditions')?.flatMap((line) => {
    const [, type, status, rest = ''] = ROW.exec(line) ?? [];
    if (!type || !status) return [];
    const lastTransitionTime = timeOf(rest.match(TIME)?.at(-1)?.trim());
    const [, reason, message] = /^([A-Za-z]\w*)(?:\s+(.*))?$/.exec(rest.replace(TIME, '')) ?? [];
    return { type, status, reason, message, lastTransitionTime };
  });
}
