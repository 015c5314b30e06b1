import { needsOf } from '../../model/cluster/dependencies.js';
import { keyFor, keyOf, lineOf } from '../../model/cluster/owners.js';
import { type Lookup, present } from '../../model/lookup.js';
import type { KubeObject } from '../../model/objects/object-types.js';
import type { Place } from '../../model/record.js';
import type { State } from '../../model/state.js';
import type { Sighting } from '../match/tally.js';

/** Where a sighting stands among the cluster's objects. Each is named as in `Pod shop/web-0`. */
export interface Ties {
  /** Its object, then that object's controllers. */
  own: string[];
  /** What its object depends on. */
  needs: string[];
}

export function objectAt({ pod, namespace, object, node }: Place, state: State): Lookup<KubeObject> {
  if (pod) return namespace ? state.find('Pod', namespace, pod) : 'unknown';
  if (object) return state.findSubject(object);
  return node ? state.find('Node', undefined, node) : 'unknown';
}

const known = (): Map<KubeObject, Ties | undefined> => new Map();

function tiesOfObject(object: KubeObject, state: State): Ties | undefined {
  try {
    return { own: lineOf(object, state).map(keyOf), needs: needsOf(object, state).map(keyFor) };
  } catch (error) {
    // The file with the malformed object is reported by the inspection.
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

/** Undefined unless the state holds the object that the sighting is about. */
export function tiesOf({ place }: Sighting, state: State): Ties | undefined {
  const object = state.hasObjects ? present(objectAt(place, state)) : undefined;
  if (!object) return undefined;
  const ties = state.derive(known);
  if (!ties.has(object)) ties.set(object, tiesOfObject(object, state));
  return ties.get(object);
}
