import type { ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';

type Claim = ObjectOf<'PersistentVolumeClaim'>;

export const classOf = ({ metadata, spec }: Claim): string | undefined =>
  metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec?.storageClassName ?? undefined;

export const pendingClaims = (state: State): Claim[] =>
  state
    .all('PersistentVolumeClaim')
    .filter(({ metadata, status }) => status?.phase === 'Pending' && !metadata.deletionTimestamp);
