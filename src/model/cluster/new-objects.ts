import { MINUTE, SECOND } from '../../text/time.js';
import type { KubeObject, ObjectOf, StatusCondition } from '../objects/object-types.js';
import type { State } from '../state.js';
import { controllerOf } from './owners.js';
import { PATIENCE } from './pod-health.js';

// What healthy objects wait for while they are new.

const NODE_START = 2 * MINUTE;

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

export function isStillIssuing(condition: StatusCondition, object: KubeObject, state: State): boolean {
  const { apiVersion, kind, metadata } = object;
  const isIssuing = apiVersion?.includes('cert-manager.io/') && !kind.endsWith('Issuer');
  const since = controllerOf(object) ? metadata.creationTimestamp : condition.lastTransitionTime;
  return isIssuing === true && !/Failed|Denied/.test(condition.reason ?? '') && state.age(since) < ISSUING;
}

export const isNewClaim = (claim: ObjectOf<'PersistentVolumeClaim'>, state: State): boolean =>
  state.age(claim.metadata.creationTimestamp) < PATIENCE.volume;
