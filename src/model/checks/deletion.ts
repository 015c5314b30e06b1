import { ETCD_MEMBERSHIP, holdersOf, holdsIn, isBuiltIn, isStuck } from '../cluster/deletion.js';
import { groupBy } from '../cluster/grouping.js';
import { keyOf, placeFor } from '../cluster/owners.js';
import { JUST_APPLIED } from '../cluster/services.js';
import { type KubeObject, qualifiedKind, subjectFor } from '../objects/object-types.js';
import type { State } from '../state.js';
import { ageText, type Sign, shownSubject, signOn } from './sign.js';

const MOST_NAMED = 5;

const namesOf = (objects: readonly KubeObject[]): string =>
  objects
    .slice(0, MOST_NAMED)
    .map((object) => keyOf(shownSubject(object)))
    .join(', ') + (objects.length > MOST_NAMED ? ', …' : '');

const terminatingText = ({ metadata }: KubeObject, state: State): string =>
  `Status: Terminating (lasts ${ageText(metadata.deletionTimestamp, state)})`;

export const heldObjects = (state: State): Sign[] =>
  holdsIn(state).map(({ object, finalizer, users }) =>
    signOn(object, state, `${terminatingText(object, state)} Finalizers: [${object.metadata.finalizers?.join(' ')}]`, {
      place: { ...placeFor(object), object: subjectFor(object) },
      facts: {
        finalizer,
        // With its group, as kubectl takes it: several operators have a kind called Cluster.
        resource: qualifiedKind(object).toLowerCase(),
        kind: qualifiedKind(object).toLowerCase(),
        name: object.metadata.name,
        users: namesOf(users),
        ...(!users.length &&
          finalizer !== ETCD_MEMBERSHIP && { [isBuiltIn(finalizer) ? 'builtIn' : 'removable']: 'yes' }),
      },
    }),
  );

export const stuckNamespaces = (state: State): Sign[] =>
  state
    .all('Namespace')
    .filter((namespace) => isStuck(namespace, state))
    .map((namespace) => {
      const holders = holdersOf(namespace, state).filter((holder) => holder !== namespace);
      return signOn(namespace, state, terminatingText(namespace, state), { facts: { holders: namesOf(holders) } });
    });

/** Objects whose namespace was forced away through /finalize. */
export function orphans(state: State): Sign[] {
  const isOrphan = ({ kind, metadata: { namespace, creationTimestamp } }: KubeObject): boolean =>
    kind !== 'Event' &&
    state.find('Namespace', undefined, namespace ?? '') === 'absent' &&
    state.age(creationTimestamp) >= JUST_APPLIED;
  // Only our own reading lists namespaces and their content at one moment.
  const all = state.survey ? [...state.everything()].filter(({ metadata }) => metadata.namespace) : [];
  return [...groupBy(all.filter(isOrphan), ({ metadata }) => metadata.namespace)].map(([name, objects]) =>
    signOn(objects[0] as KubeObject, state, `Namespace ${name} not found, and holds: ${namesOf(objects)}`, {
      subject: { kind: 'Namespace', name },
      facts: { orphans: namesOf(objects) },
    }),
  );
}
