import { groupBy } from '../cluster/grouping.js';
import { podsOf } from '../cluster/owners.js';
import { present } from '../lookup.js';
import type { Subject } from '../record.js';
import type { State } from '../state.js';

/** A Deployment's name, its template's hash, and for a pod five more characters, all from Kubernetes' alphabet without vowels. */
const PART_NAME = /^(.+)-[bcdfghj-np-tv-xz2-9]{8,10}(-[bcdfghj-np-tv-xz2-9]{5})?$/;

/**
 * Whether a pod or a ReplicaSet that only events speak of has been replaced. That a table lacks it proves nothing. But its
 * Deployment may be shown with every pod that it counts, one of them made after the last of those events.
 */
export function hasBeenReplaced({ kind, name, namespace }: Subject, silence: number, state: State): boolean {
  const [, owner = '', suffix] = PART_NAME.exec(name) ?? [];
  if (kind !== (suffix ? 'Pod' : 'ReplicaSet')) return false;
  const named = state.derive(deploymentsByName).get(owner) ?? [];
  const deployment = namespace ? present(state.find('Deployment', namespace, owner)) : named[1] ? undefined : named[0];
  const { replicas, updatedReplicas } = deployment?.status ?? {};
  if (!deployment?.printed || replicas !== deployment.spec?.replicas || replicas !== updatedReplicas) return false;
  const pods = podsOf(deployment, state).filter(({ metadata }) => !metadata.deletionTimestamp);
  return pods.length === replicas && pods.some(({ metadata }) => state.age(metadata.creationTimestamp) < silence);
}

const deploymentsByName = (state: State) => groupBy(state.all('Deployment'), ({ metadata }) => metadata.name);
