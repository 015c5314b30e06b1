import { backendsOf } from '../cluster/dependencies.js';
import { groupBy } from '../cluster/grouping.js';
import { keyFor, keyOf, topOwnerOf } from '../cluster/owners.js';
import { type Workload, workloadsIn } from '../cluster/selectors.js';
import {
  isBroken,
  ownersBehind,
  podsBehind,
  type Service,
  serviceHealth,
  servicesCalledBy,
} from '../cluster/services.js';
import type { KubeObject } from '../objects/object-types.js';
import { isManifest } from '../objects/shown.js';
import type { State } from '../state.js';
import { backendsBehind, labelsOf } from './backends.js';
import { type NearMiss, nearMissOf } from './near-miss.js';

/** Why a Service has no endpoints. See `ServiceHealth`; `scaled` is a workload that is scaled to zero. */
export interface Emptiness {
  why: 'unready' | 'unmatched' | 'portless' | 'empty' | 'scaled';
  nearMiss?: NearMiss | undefined;
  scaled?: KubeObject | undefined;
  /** Neither its endpoints nor all the pods are shown. */
  isInferred?: boolean;
}

const isScaledToZero = (owner: KubeObject): boolean =>
  /^(?:Deployment|StatefulSet)$/.test(owner.kind) &&
  (owner as Workload & { spec?: { replicas?: number } }).spec?.replicas === 0;

/** Where text shows Deployments, and each with its pods' labels. */
function labelledNamespaces(state: State): Set<string> {
  const groups = [...groupBy(state.all('Deployment'), ({ metadata }) => metadata.namespace ?? '')];
  return new Set(groups.flatMap(([namespace, all]) => (all.every((one) => labelsOf(one)) ? namespace : [])));
}

/** Among some of a namespace's objects, other pods may fit. But the workload of its own name was surely meant to. */
function missedNamesake(service: Service, state: State): Emptiness | undefined {
  if (isManifest(service) || backendsBehind(service, state).length) return undefined;
  const nearMiss = nearMissOf(service, state);
  return nearMiss?.owner.name === service.metadata.name ? { why: 'unmatched', nearMiss, isInferred: true } : undefined;
}

export function emptinessOf(service: Service, state: State): Emptiness | undefined {
  const health = serviceHealth(service, state);
  if (health === 'unknown') return missedNamesake(service, state);
  if (!isBroken(health) && health !== 'idle') return undefined;
  if (health === 'unready' || health === 'portless') return { why: health };
  const owners = ownersBehind(service, state);
  const hasPods = podsBehind(service, state).length > 0;
  if (!hasPods && owners.length && owners.every(isScaledToZero)) return { why: 'scaled', scaled: owners[0] };
  if (health === 'idle') return undefined;
  const nearMiss = hasPods || owners.length ? undefined : nearMissOf(service, state);
  const fitsNone = !hasPods && !owners.length && state.derive(labelledNamespaces).has(service.metadata.namespace ?? '');
  return { why: nearMiss || fitsNone || health === 'unmatched' ? 'unmatched' : 'empty', nearMiss };
}

function referrers(state: State): Map<string, string> {
  const found = new Map<string, string>();
  const running = state.all('Pod').filter(({ status }) => status?.phase !== 'Succeeded');
  const scheduled = state.all('CronJob').filter(({ spec }) => !spec?.suspend);
  for (const caller of [...scheduled, ...workloadsIn(state).filter((one) => !isScaledToZero(one)), ...running])
    for (const service of servicesCalledBy(caller, state)) found.set(keyFor(service), keyOf(topOwnerOf(caller, state)));
  for (const ingress of state.all('Ingress'))
    for (const { name } of backendsOf(ingress))
      found.set(keyOf({ kind: 'Service', namespace: ingress.metadata.namespace, name }), keyFor(ingress));
  return found;
}

/** An Ingress that routes to the Service, or a workload whose settings or log name it. */
export const referrerOf = (service: Service, state: State): string | undefined =>
  state.derive(referrers).get(keyFor(service));

/** Its clients are outside the cluster, where nothing shows them. */
export const isPublished = ({ spec }: Service): boolean => spec?.type === 'NodePort' || spec?.type === 'LoadBalancer';
