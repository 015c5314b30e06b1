import { isInClosingNamespace, isStuck, type Namespace, unseenFinalizers } from '../../model/cluster/deletion.js';
import { unavailableApis } from '../../model/cluster/extensions.js';
import { isMadeGood } from '../../model/cluster/made-good.js';
import { isJoining, isStillIssuing } from '../../model/cluster/new-objects.js';
import { controllerOf, podsOf } from '../../model/cluster/owners.js';
import { isJobSuperseded } from '../../model/cluster/pod-health.js';
import { workloadHealth } from '../../model/cluster/workloads.js';
import { present } from '../../model/lookup.js';
import { isKind, type KubeObject, type ObjectOf, type StatusCondition } from '../../model/objects/object-types.js';
import { repeatsStall } from '../../model/rancher/provisioning.js';
import type { State } from '../../model/state.js';
import { MINUTE } from '../../text/time.js';
import type { Bearing } from './by-event.js';

const FIRST_METRICS = 2 * MINUTE;
function ofNamespace({ type }: StatusCondition, namespace: Namespace, state: State): Bearing {
  if (!isStuck(namespace, state)) return 'early';
  if (type === 'NamespaceFinalizersRemaining' && !unseenFinalizers(namespace, state).length) return 'said';
  return type === 'NamespaceDeletionDiscoveryFailure' && unavailableApis(state).length ? 'said' : 'holds';
}

function ofAutoscaler(
  { message = '' }: StatusCondition,
  scaler: ObjectOf<'HorizontalPodAutoscaler'>,
  state: State,
): Bearing {
  const { kind = '', name = '' } = scaler.spec?.scaleTargetRef ?? {};
  const target = present(state.find(kind, scaler.metadata.namespace, name));
  const isNew =
    target && podsOf(target, state).some(({ metadata }) => state.age(metadata.creationTimestamp) < FIRST_METRICS);
  return isNew && /did not receive metrics|no metrics returned/.test(message) ? 'early' : 'holds';
}

export function bearingOfCondition(condition: StatusCondition, object: KubeObject, state: State): Bearing {
  if (repeatsStall(condition, object, state)) return 'said';
  if (isKind(object, 'Namespace')) return ofNamespace(condition, object, state);
  if (isKind(object, 'APIService')) return 'said';
  if (isKind(object, 'Node')) return isJoining(object, state) ? 'early' : 'holds';
  if (isInClosingNamespace(object, state) || isMadeGood(condition.message ?? '', object.metadata.namespace, state))
    return 'over';
  if (isKind(object, 'Job')) return isJobSuperseded(object, state) ? 'over' : 'holds';
  if (isKind(object, 'HorizontalPodAutoscaler')) return ofAutoscaler(condition, object, state);
  // Every new Deployment is unavailable at first, and text may have lost the lines that show it to be new.
  if (isKind(object, 'Deployment') && object.printed) return condition.type === 'Available' ? 'open' : 'holds';
  if (isKind(object, 'Deployment')) return workloadHealth(object, state) === 'stalled' ? 'holds' : 'early';
  const controller = controllerOf(object);
  // A Deployment repeats its ReplicaSets' conditions.
  if (controller?.kind === 'Deployment' && typeof state.findSubject(controller) === 'object') return 'said';
  return isStillIssuing(condition, object, state) ? 'early' : 'holds';
}
