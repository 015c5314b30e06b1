import { isNewClaim } from '../cluster/new-objects.js';
import { JUST_APPLIED } from '../cluster/services.js';
import { present } from '../lookup.js';
import type { ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';
import { ageText, type Sign, signOn } from './sign.js';

type Claim = ObjectOf<'PersistentVolumeClaim'>;

const classOf = ({ metadata, spec }: Claim): string | undefined =>
  metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec?.storageClassName ?? undefined;

const pendingClaims = (state: State): Claim[] =>
  state
    .all('PersistentVolumeClaim')
    .filter(({ metadata, status }) => status?.phase === 'Pending' && !metadata.deletionTimestamp);

/** Volumes made by hand may use the name of a class that does not exist. */
export const classesOfVolumes = (state: State): Set<string> =>
  new Set(state.all('PersistentVolume').map(({ spec }) => spec?.storageClassName ?? ''));

const classesOfFreeVolumes = (state: State): Set<string> =>
  new Set(
    state
      .all('PersistentVolume')
      .flatMap(({ spec, status }) => (status?.phase === 'Available' ? (spec?.storageClassName ?? '') : [])),
  );

export function* claimsWithoutClass(state: State): Generator<Sign> {
  const hasDefault = state
    .all('StorageClass')
    .some(({ metadata }) =>
      Object.entries(metadata.annotations ?? {}).some(
        ([key, value]) => key.endsWith('is-default-class') && value === 'true',
      ),
    );
  for (const claim of state.isListed('StorageClass') ? pendingClaims(state) : []) {
    const name = classOf(claim);
    const isMissing = name ? state.find('StorageClass', undefined, name) === 'absent' : name === '' || !hasDefault;
    const mayBind = claim.spec?.volumeName || state.derive(classesOfFreeVolumes).has(name ?? '');
    if (!isMissing || mayBind || state.age(claim.metadata.creationTimestamp) < JUST_APPLIED) continue;
    yield signOn(claim, state, `Status: Pending StorageClass: ${name ? `${name} (not found)` : '<none>'}`, {
      facts: { class: name },
      confidence: state.isListed('PersistentVolume') ? 'confirmed' : 'likely',
    });
  }
}

export function* unboundClaims(state: State): Generator<Sign> {
  for (const claim of pendingClaims(state)) {
    const { name, annotations, creationTimestamp } = claim.metadata;
    const storageClass = state.find('StorageClass', undefined, classOf(claim) ?? '');
    const mayWait = storageClass === 'unknown' || present(storageClass)?.volumeBindingMode === 'WaitForFirstConsumer';
    if (
      (mayWait && !annotations?.['volume.kubernetes.io/selected-node']) ||
      claim.status?.phase !== 'Pending' ||
      isNewClaim(claim, state)
    )
      continue;
    yield signOn(claim, state, `Status: Pending (${ageText(creationTimestamp, state)})`, { facts: { claim: name } });
  }
}
