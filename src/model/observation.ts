import { placeFor } from './cluster/owners.js';
import { type KubeObject, subjectFor } from './objects/object-types.js';
import type { Place, Subject } from './record.js';
import type { Provenance, State } from './state.js';

/** A fault that a rule saw in the state. */
export interface Observation extends Provenance {
  /** What was seen, in Kubernetes' own words, shown as evidence. */
  text: string;
  facts?: Record<string, string | undefined>;
  place?: Place;
  subject?: Subject;
  /** Confirmed, unless given. */
  confidence?: 'confirmed' | 'likely' | 'possible';
  /** Counts only if nothing else is seen to be wrong with its pod. */
  lastResort?: boolean;
  /** It may be meant, and nothing is seen to suffer from it: a risk, whatever its rule's kind. */
  isRisk?: boolean;
}

/** The name of a kind without its group, for a person. */
export const shownSubject = (object: KubeObject): Subject => ({ ...subjectFor(object), kind: object.kind });

export function observationOn(
  object: KubeObject,
  state: State,
  text: string,
  more: Partial<Observation> = {},
): Observation {
  return { ...state.provenanceOf(object), text, place: placeFor(object), subject: shownSubject(object), ...more };
}
