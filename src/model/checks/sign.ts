import { DAY, HOUR, MINUTE, SECOND } from '../../text/time.js';
import { placeFor } from '../cluster/owners.js';
import { type KubeObject, subjectFor } from '../objects/object-types.js';
import type { Place, Subject } from '../record.js';
import type { Provenance, State } from '../state.js';

/** A fault seen in the state, in the form that a rule's `inspect` returns. Its text is in Kubernetes' own words. */
export interface Sign extends Provenance {
  text: string;
  facts?: Record<string, string | undefined>;
  place?: Place;
  subject?: Subject;
  confidence?: 'confirmed' | 'likely' | 'possible';
  lastResort?: boolean;
}

/** The name of a kind without its group, for a person. */
export const shownSubject = (object: KubeObject): Subject => ({ ...subjectFor(object), kind: object.kind });

export function signOn(object: KubeObject, state: State, text: string, more: Partial<Sign> = {}): Sign {
  return { ...state.provenanceOf(object), text, place: placeFor(object), subject: shownSubject(object), ...more };
}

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
