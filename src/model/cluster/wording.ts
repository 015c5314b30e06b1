import { DAY, HOUR, MINUTE, SECOND } from '../../text/time.js';
import type { KubeObject } from '../objects/object-types.js';
import { shownSubject } from '../observation.js';
import type { State } from '../state.js';
import { keyOf } from './owners.js';

/** As kubectl's AGE column. */
export function ageText(timestamp: string | undefined, state: State): string | undefined {
  const age = Math.max(0, state.age(timestamp));
  const [unit, name] =
    age >= 2 * DAY ? [DAY, 'd'] : age >= 2 * HOUR ? [HOUR, 'h'] : age >= 2 * MINUTE ? [MINUTE, 'm'] : [SECOND, 's'];
  return Number.isFinite(age) ? `${Math.floor(age / unit)}${name}` : undefined;
}

export const labelsText = (labels: Record<string, string> = {}): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');

const MOST_NAMED = 5;

export const namesOf = (objects: readonly KubeObject[]): string =>
  objects
    .slice(0, MOST_NAMED)
    .map((object) => keyOf(shownSubject(object)))
    .join(', ') + (objects.length > MOST_NAMED ? ', …' : '');

export const terminatingText = ({ metadata }: KubeObject, state: State): string =>
  `Status: Terminating (lasts ${ageText(metadata.deletionTimestamp, state)})`;
