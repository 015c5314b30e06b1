import { isKind, type KubeObject, type ObjectOf } from '../objects/object-types.js';
import { amountOf } from '../objects/quantity.js';
import { isManifest } from '../objects/shown.js';
import { type Observation, observationOn } from '../observation.js';
import type { State } from '../state.js';
import { groupBy } from './grouping.js';

/** What a quota counts of the kinds that no controller makes, so that no event tells of a refusal. */
const COUNTED = [
  ['Service', 'services'],
  ['Service', 'count/services'],
  ['PersistentVolumeClaim', 'persistentvolumeclaims'],
  ['PersistentVolumeClaim', 'count/persistentvolumeclaims'],
  ['PersistentVolumeClaim', 'requests.storage'],
] as const;

function shareOf(object: KubeObject, resource: string): string {
  if (resource !== 'requests.storage' || !isKind(object, 'PersistentVolumeClaim')) return '1';
  return object.spec?.resources?.requests?.storage ?? object.status?.capacity?.storage ?? '0';
}

function* refusedBy(
  quota: ObjectOf<'ResourceQuota'>,
  objects: Map<string, KubeObject[]>,
  state: State,
): Generator<Observation> {
  for (const [kind, resource] of COUNTED) {
    const [used, hard] = [quota.status?.used?.[resource], quota.status?.hard?.[resource]];
    const [taken, most] = [amountOf(used), amountOf(hard)];
    if (taken === undefined || most === undefined) continue;
    const all = objects.get(`${kind} ${quota.metadata.namespace}`) ?? [];
    const amount = (object: KubeObject): number => amountOf(shareOf(object, resource)) ?? 0;
    // Unless the objects that are seen to exist account for all that is used, the manifest may be one of the rest.
    if (all.reduce((sum, one) => sum + (isManifest(one) ? 0 : amount(one)), 0) < taken) continue;
    for (const wanted of all.filter((one) => isManifest(one) && taken + amount(one) > most)) {
      const [requested, inUse, limited] = [shareOf(wanted, resource), used, hard].map((one) => `${resource}=${one}`);
      const text = `ResourceQuota ${quota.metadata.name}: ${resource} ${used}/${hard}; ${kind} ${wanted.metadata.name} is only in a manifest`;
      const facts = { quota: quota.metadata.name, requested, used: inUse, limited };
      yield observationOn(wanted, state, text, { facts, confidence: 'likely' });
    }
  }
}

/** The manifests that are not in the cluster, and for which a quota has no room. */
export function manifestsOverQuota(state: State): Observation[] {
  const quotas = state.all('ResourceQuota');
  const objects = groupBy<KubeObject>(
    quotas.length ? [...state.all('Service'), ...state.all('PersistentVolumeClaim')] : [],
    ({ kind, metadata }) => `${kind} ${metadata.namespace}`,
  );
  return quotas.flatMap((quota) => [...refusedBy(quota, objects, state)]);
}
