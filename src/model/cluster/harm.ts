// How much it matters that an object is unwell.
import { parseTime } from '../../text/time.js';
import { present } from '../lookup.js';
import { conditionOf, isKind, type KubeObject, type Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { statusesOf } from './containers.js';
import { usersOf } from './deletion.js';
import { backendsOf } from './dependencies.js';
import { webhookConfigurationsIn } from './extensions.js';
import { keyFor, podsOf, topOwnerOf } from './owners.js';
import { isFailing, podHealth } from './pod-health.js';
import { workloadsIn } from './selectors.js';
import { isBroken, ownersBehind, type Service, serviceHealth, servicesCalledBy } from './services.js';

export interface Harm {
  /** None of its replicas is well. */
  isDown: boolean;
  /** Another workload, an Ingress, a webhook, an API or the world outside calls it. */
  isNeeded: boolean;
  /** When it stopped being well, if that is known. */
  since: number | undefined;
}

/** The keys of the Services that something calls, and of the workloads behind them. */
function findNeeded(state: State): Set<string> {
  const named = (namespace: string | undefined, name = ''): Service | [] =>
    present(state.find('Service', namespace, name)) ?? [];
  const services = new Set([
    ...workloadsIn(state).flatMap((workload) => servicesCalledBy(workload, state)),
    ...state
      .all('Ingress')
      .flatMap((ingress) => backendsOf(ingress).flatMap(({ name }) => named(ingress.metadata.namespace, name))),
    ...webhookConfigurationsIn(state)
      .flatMap(({ webhooks = [] }) => webhooks)
      .flatMap(({ clientConfig: { service } }) => named(service?.namespace, service?.name)),
    ...state.all('APIService').flatMap(({ spec }) => named(spec?.service?.namespace, spec?.service?.name)),
    ...state.all('Service').filter(({ spec }) => spec?.type === 'LoadBalancer' || spec?.type === 'NodePort'),
  ]);
  return new Set([...services].flatMap((service) => [service, ...ownersBehind(service, state)]).map(keyFor));
}

function harmOfOwner(owner: KubeObject, state: State): Harm {
  const isNeeded = state.derive(findNeeded).has(keyFor(owner));
  if (isKind(owner, 'Service')) return { isDown: isBroken(serviceHealth(owner, state)), isNeeded, since: undefined };
  const pods = isKind(owner, 'Pod') ? [owner] : podsOf(owner, state);
  const starts = pods
    .filter((pod) => isFailing(pod, state))
    .flatMap(
      (pod) => parseTime(conditionOf(pod, 'Ready')?.lastTransitionTime ?? pod.metadata.creationTimestamp ?? '') ?? [],
    );
  const serves = /^(?:Pod|Deployment|StatefulSet|DaemonSet)$/.test((owner as KubeObject).kind);
  return {
    isDown: serves && !pods.some((pod) => podHealth(pod, state) === 'well'),
    isNeeded,
    since: starts.length ? starts.reduce((a, b) => Math.min(a, b)) : undefined,
  };
}

const weighed = (): Map<KubeObject, Harm> => new Map();

/** Of the workload that the object belongs to or serves. Undefined for a node, or another object of the whole cluster. */
export function harmOf(object: KubeObject, state: State): Harm | undefined {
  if (!object.metadata.namespace) return undefined;
  const part = (object.kind === 'PersistentVolumeClaim' && usersOf(object, state)[0]) || object;
  const owner = present(state.findSubject(topOwnerOf(part, state))) ?? part;
  const known = state.derive(weighed);
  if (!known.has(owner)) known.set(owner, harmOfOwner(owner, state));
  return known.get(owner);
}

/** It only holds room for others: its priority is below that of any ordinary pod, and all that it lacks is room. */
const isPlaceholder = (pod: Pod): boolean =>
  (pod.spec?.priority ?? 0) < 0 && /Insufficient|Too many pods/.test(conditionOf(pod, 'PodScheduled')?.message ?? '');

/** Someone ran it once, and its command has ended. */
const isOneOff = (pod: Pod): boolean =>
  !pod.metadata.ownerReferences?.length &&
  pod.spec?.restartPolicy === 'Never' &&
  pod.status?.phase === 'Failed' &&
  !pod.status.reason &&
  statusesOf(pod).every(({ state }) => /^(?:Error|Completed)$/.test(state?.terminated?.reason ?? ''));

const judged = (): Map<KubeObject, boolean> => new Map();

/** It is unwell, but that harms nobody. What the user asks about by name, or pastes, is never taken for that. */
export function isHarmless(object: KubeObject, state: State): boolean {
  if (state.focus?.objects || !(state.survey || state.isListed('Pod'))) return false;
  if (isKind(object, 'Pod')) return isPlaceholder(object) || isOneOff(object);
  const known = state.derive(judged);
  if (!known.has(object)) {
    const failing = podsOf(object, state).filter((pod) => isFailing(pod, state));
    known.set(object, failing.length > 0 && failing.every(isPlaceholder));
  }
  return known.get(object) === true;
}
