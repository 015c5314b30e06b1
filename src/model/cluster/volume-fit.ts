// A waiting claim, held against the volumes that exist.
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { present } from '../lookup.js';
import { conditionOf, type ObjectOf } from '../objects/object-types.js';
import { amountOf } from '../objects/quantity.js';
import { isShown } from '../objects/shown.js';
import type { State } from '../state.js';
import { classOf, pendingClaims } from './claims.js';
import { eventsOf } from './events.js';
import { isSelected } from './selectors.js';
import { labelsText } from './wording.js';

type Claim = ObjectOf<'PersistentVolumeClaim'>;
type Volume = ObjectOf<'PersistentVolume'>;

export interface Difference {
  field: 'size' | 'accessModes' | 'volumeMode' | 'selector' | 'class' | 'taken' | 'released';
  wanted: string;
  offered: string;
}

export interface Misfit {
  volume: Volume;
  differences: Difference[];
}

const selectorText = ({ matchLabels, matchExpressions = [] }: LabelSelector): string =>
  [
    labelsText(matchLabels),
    ...matchExpressions.map(({ key, operator, values = [] }) => `${key} ${operator} (${values})`),
  ]
    .filter(Boolean)
    .join(',');

function* differencesOf(claim: Claim, volume: Volume): Generator<Difference> {
  const { resources, accessModes = [], volumeMode, selector, volumeName } = claim.spec ?? {};
  const { capacity, accessModes: modes, volumeMode: mode, claimRef, storageClassName } = volume.spec ?? {};
  const { name, namespace } = claim.metadata;
  const isReleased = volume.status?.phase === 'Released' || volume.status?.phase === 'Failed';
  const isOwn = claimRef?.name === name && (!namespace || claimRef.namespace === namespace);
  if (claimRef?.name && (isReleased || !isOwn))
    yield { field: isReleased ? 'released' : 'taken', wanted: name, offered: `${claimRef.namespace}/${claimRef.name}` };
  const [wanted, offered] = [resources?.requests?.storage, capacity?.storage];
  if ((amountOf(wanted) ?? 0) > (amountOf(offered) ?? Number.POSITIVE_INFINITY))
    yield { field: 'size', wanted: String(wanted), offered: String(offered) };
  if (modes?.length && accessModes.some((one) => !modes.includes(one)))
    yield { field: 'accessModes', wanted: accessModes.join(), offered: modes.join() };
  if (volumeMode && mode && volumeMode !== mode) yield { field: 'volumeMode', wanted: volumeMode, offered: mode };
  // A volume that is reserved for the claim is bound whatever its labels and class.
  if (isOwn) return;
  const { labels } = volume.metadata;
  if (selector && !volumeName && isShown(volume, labels) && !isSelected(labels, selector))
    yield { field: 'selector', wanted: selectorText(selector), offered: labelsText(labels) || '<none>' };
  if (isShown(volume, storageClassName) && (storageClassName ?? '') !== (classOf(claim) ?? ''))
    yield { field: 'class', wanted: classOf(claim) || '""', offered: storageClassName || '""' };
}

/** The claims of pods for which the scheduler found no volume. */
function claimsSought(state: State): Set<string> {
  return new Set(
    state.all('Pod').flatMap((pod) => {
      if (pod.spec?.nodeName) return [];
      const said = conditionOf(pod, 'PodScheduled')?.message ?? eventsOf(pod, state)[0]?.message;
      const volumes = said?.includes('find available persistent volumes') ? (pod.spec?.volumes ?? []) : [];
      return volumes.map(
        ({ persistentVolumeClaim }) => `${pod.metadata.namespace}/${persistentVolumeClaim?.claimName}`,
      );
    }),
  );
}

/** No provisioner will make a volume for it, and it is not merely waiting for a pod. */
function needsExistingVolume(claim: Claim, state: State): boolean {
  const name = classOf(claim);
  if (!isShown(claim, name)) return false;
  if (!name || claim.spec?.volumeName) return true;
  const storageClass = state.find('StorageClass', undefined, name);
  // A class may be only a name that volumes and claims share.
  if (storageClass === 'absent')
    return state.all('PersistentVolume').some(({ spec }) => spec?.storageClassName === name);
  if (present(storageClass)?.provisioner !== 'kubernetes.io/no-provisioner') return false;
  const isSought = state.derive(claimsSought).has(`${claim.metadata.namespace}/${claim.metadata.name}`);
  return present(storageClass)?.volumeBindingMode === 'Immediate' || isSought;
}

/** A volume in use is far from being this claim's. One of another class was probably not meant for it. */
const COSTS: Partial<Record<Difference['field'], number>> = { class: 5, taken: 6 };
const costOf = ({ differences }: Misfit): number =>
  differences.reduce((sum, { field }) => sum + (COSTS[field] ?? 1), 0);

function misfitFor(claim: Claim, volumes: readonly Volume[]): Misfit | undefined {
  const named = claim.spec?.volumeName;
  let nearest: Misfit | undefined;
  for (const volume of named ? volumes.filter(({ metadata }) => metadata.name === named) : volumes) {
    const misfit = { volume, differences: [...differencesOf(claim, volume)] };
    const { length } = misfit.differences;
    if (!length) return undefined;
    const isUnrelated = !named && length > 1 && misfit.differences.some(({ field }) => field in COSTS);
    if (!isUnrelated && (!nearest || costOf(misfit) < costOf(nearest))) nearest = misfit;
  }
  return nearest;
}

function findMisfits(state: State): Map<Claim, Misfit> {
  const volumes = state.all('PersistentVolume').filter(({ metadata }) => !metadata.deletionTimestamp);
  return new Map(
    (volumes.length ? pendingClaims(state) : []).flatMap((claim) => {
      const misfit = needsExistingVolume(claim, state) && misfitFor(claim, volumes);
      return misfit ? [[claim, misfit] as const] : [];
    }),
  );
}

/** The claims that no volume fits, each with the volume that comes nearest. */
export const misfits = (state: State): Map<Claim, Misfit> => state.derive(findMisfits);
