import { type Condition, isKind, type KubeObject, type ObjectOf } from '../object-types.js';
import { repeatsStall } from '../rancher/provisioning.js';
import { present, type State } from '../state.js';
import { MINUTE, SECOND } from '../time.js';
import { isInClosingNamespace, isStuck, type Namespace, unseenFinalizers } from './deletion.js';
import type { Standing } from './event-standing.js';
import { unavailableApis } from './extensions.js';
import { isMadeGood } from './made-good.js';
import { controllerOf, podsOf } from './owners.js';
import { isJobSuperseded } from './pod-standing.js';
import { workloadStanding } from './workloads.js';

const NODE_START = 2 * MINUTE;
const FIRST_METRICS = 2 * MINUTE;
/** An ACME server and the DNS behind it take minutes. */
export const ISSUING = 5 * MINUTE;

/** It registered moments ago, has never been ready, and waits for what every new node waits for. */
export function isJoining(node: ObjectOf<'Node'>, state: State): boolean {
  const {
    status,
    message = '',
    lastTransitionTime,
  } = node.status?.conditions?.find(({ type }) => type === 'Ready') ?? {};
  const age = state.age(node.metadata.creationTimestamp);
  const isUsual = !status || (status === 'False' && /network not ready|completed yet|yet to be|CSINode/.test(message));
  return isUsual && age < NODE_START && (!status || age - state.age(lastTransitionTime) < 2 * SECOND);
}

function ofNamespace({ type }: Condition, namespace: Namespace, state: State): Standing {
  if (!isStuck(namespace, state)) return 'early';
  if (type === 'NamespaceFinalizersRemaining' && !unseenFinalizers(namespace, state).length) return 'said';
  return type === 'NamespaceDeletionDiscoveryFailure' && unavailableApis(state).length ? 'said' : 'holds';
}

function ofAutoscaler(
  { message = '' }: Condition,
  scaler: ObjectOf<'HorizontalPodAutoscaler'>,
  state: State,
): Standing {
  const { kind = '', name = '' } = scaler.spec?.scaleTargetRef ?? {};
  const target = present(state.find(kind, scaler.metadata.namespace, name));
  const isNew =
    target && podsOf(target, state).some(({ metadata }) => state.age(metadata.creationTimestamp) < FIRST_METRICS);
  return isNew && /did not receive metrics|no metrics returned/.test(message) ? 'early' : 'holds';
}

export function conditionStanding(condition: Condition, object: KubeObject, state: State): Standing {
  if (repeatsStall(condition, object, state)) return 'said';
  if (isKind(object, 'Namespace')) return ofNamespace(condition, object, state);
  if (isKind(object, 'APIService')) return 'said';
  if (isKind(object, 'Node')) return isJoining(object, state) ? 'early' : 'holds';
  if (isInClosingNamespace(object, state) || isMadeGood(condition.message ?? '', object.metadata.namespace, state))
    return 'over';
  if (isKind(object, 'Job')) return isJobSuperseded(object, state) ? 'over' : 'holds';
  if (isKind(object, 'HorizontalPodAutoscaler')) return ofAutoscaler(condition, object, state);
  if (isKind(object, 'Deployment')) return workloadStanding(object, state) === 'stalled' ? 'holds' : 'early';
  const controller = controllerOf(object);
  // A Deployment repeats its ReplicaSets' conditions.
  if (controller?.kind === 'Deployment' && typeof state.findSubject(controller) === 'object') return 'said';
  const { apiVersion, kind, metadata } = object as KubeObject;
  const isIssuing = apiVersion?.includes('cert-manager.io/') && !kind.endsWith('Issuer');
  const since = controller ? metadata.creationTimestamp : condition.lastTransitionTime;
  return isIssuing && !/Failed|Denied/.test(condition.reason ?? '') && state.age(since) < ISSUING ? 'early' : 'holds';
}
