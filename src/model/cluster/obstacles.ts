// The scheduler's filters, as far as objects show what they go by. What is not shown is no obstacle.
import type { NodeSelectorRequirement, PodSpec, Taint, Toleration } from 'kubernetes-types/core/v1.js';
import { present } from '../lookup.js';
import type { ObjectOf, Pod } from '../objects/object-types.js';
import { amountOf } from '../objects/quantity.js';
import type { State } from '../state.js';
import { podsOn } from './owners.js';
import { isSelected } from './selectors.js';

export type Node = ObjectOf<'Node'>;

export type Obstacle =
  | { type: 'cordon' }
  | { type: 'taint'; taint: Taint }
  | { type: 'label'; key: string; wanted: string; value: string | undefined; actual: string | undefined }
  | { type: 'shortage'; resource: string; requested: number; free: number; isTooSmall: boolean }
  | { type: 'anti-affinity'; rival: string; topologyKey: string };

const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

const tolerates = ({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean =>
  (!effect || effect === taint.effect) &&
  (!key || key === taint.key) &&
  (operator === 'Exists' || value === (taint.value ?? ''));

export function taintsAgainst({ tolerations = [] }: PodSpec, { spec }: Node): Obstacle[] {
  const repels = (taint: Taint): boolean =>
    taint.effect !== 'PreferNoSchedule' && !tolerations.some((one) => tolerates(one, taint));
  const taints = spec?.taints ?? [];
  const isCordoned = (spec?.unschedulable || taints.some(({ key }) => key === CORDON.key)) && repels(CORDON);
  return [
    ...(isCordoned ? [{ type: 'cordon' } as const] : []),
    ...taints
      .filter((one) => one.key !== CORDON.key && repels(one))
      .map((taint) => ({ type: 'taint', taint }) as const),
  ];
}

function unmet(requirements: NodeSelectorRequirement[], labels: Record<string, string> = {}): Obstacle[] {
  return requirements.flatMap((requirement) => {
    const { key, operator, values = [] } = requirement;
    const actual = Object.hasOwn(labels, key) ? labels[key] : undefined;
    const excess = Number(actual) - Number(values[0]);
    const holds =
      operator === 'Gt'
        ? excess > 0
        : operator === 'Lt'
          ? excess < 0
          : isSelected(labels, { matchExpressions: [requirement] });
    if (holds) return [];
    const value = operator === 'In' ? values[0] : undefined;
    const listed = values.length ? ` (${values.join(', ')})` : '';
    const wanted = value !== undefined && values.length === 1 ? `${key}=${value}` : `${key} ${operator}${listed}`;
    return { type: 'label', key, wanted, value, actual };
  });
}

const termsOf = ({ affinity }: PodSpec) =>
  affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];

export const choosesNodes = (spec: PodSpec): boolean =>
  Object.keys(spec.nodeSelector ?? {}).length + termsOf(spec).length > 0;

/** Of the terms of a node affinity, any one will do, so the one that comes nearest counts. */
export function labelsAgainst(spec: PodSpec, { metadata: { name, labels } }: Node): Obstacle[] {
  const selector = Object.entries(spec.nodeSelector ?? {}).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const [nearest = []] = termsOf(spec)
    .map(({ matchExpressions = [], matchFields = [] }) => [
      ...unmet(matchExpressions, labels),
      ...unmet(matchFields, { 'metadata.name': name }),
    ])
    .sort((a, b) => a.length - b.length);
  return [...unmet(selector, labels), ...nearest];
}

/** Sidecars run beside the containers. The other init containers run before them, one at a time. */
export function requestOf(spec: PodSpec | undefined, resource: string): number {
  let sidecars = 0;
  let whileStarting = 0;
  for (const { resources, restartPolicy } of spec?.initContainers ?? []) {
    const own = amountOf(resources?.requests?.[resource]) ?? 0;
    whileStarting = Math.max(whileStarting, sidecars + own);
    if (restartPolicy === 'Always') sidecars += own;
  }
  const running = (spec?.containers ?? []).reduce(
    (sum, one) => sum + (amountOf(one.resources?.requests?.[resource]) ?? 0),
    sidecars,
  );
  return Math.max(running, whileStarting) + (amountOf(spec?.overhead?.[resource]) ?? 0);
}

const hasEnded = ({ status }: Pod): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';
const sums = (): Map<string, number> => new Map();

/** The least that the node's pods have requested. Pods that were not read add nothing. */
function promisedOn(node: Node, resource: string, state: State): number {
  const known = state.derive(sums);
  const key = `${node.metadata.name} ${resource}`;
  const promised =
    known.get(key) ??
    amountOf(node.printed?.requested?.[resource]) ??
    podsOn(node.metadata.name, state).reduce(
      (sum, pod) => sum + (hasEnded(pod) ? 0 : requestOf(pod.spec, resource)),
      0,
    );
  known.set(key, promised);
  return promised;
}

export function shortagesOn(node: Node, requests: ReadonlyMap<string, number>, state: State): Obstacle[] {
  const { allocatable } = node.status ?? {};
  return [...(allocatable ? requests : [])].flatMap(([resource, requested]) => {
    // A node lists only the devices that it has. Text may have lost the line of what every node has.
    const total = amountOf(allocatable?.[resource]) ?? (resource.includes('/') ? 0 : Number.POSITIVE_INFINITY);
    const free = Math.max(0, total - promisedOn(node, resource, state));
    const isShort = requested - free > 1e-6;
    return isShort ? { type: 'shortage', resource, requested, free, isTooSmall: requested > total } : [];
  });
}

/** For each node: the pods in its zone, or other domain, that the pod refuses to be near. */
export function rivalsOf(spec: PodSpec, namespace: string | undefined, state: State): (node: Node) => Obstacle[] {
  const terms = spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const taken = terms.map(({ labelSelector, topologyKey, namespaces }) => {
    const domains = new Map<string | undefined, string>();
    for (const pod of labelSelector ? state.all('Pod') : []) {
      const { name, labels, namespace: own } = pod.metadata;
      if (!(namespaces?.length ? namespaces.includes(own ?? '') : own === namespace)) continue;
      if (hasEnded(pod) || !labels || !isSelected(labels, labelSelector)) continue;
      domains.set(
        present(state.find('Node', undefined, pod.spec?.nodeName ?? ''))?.metadata.labels?.[topologyKey],
        name,
      );
    }
    domains.delete(undefined);
    return { topologyKey, domains };
  });
  return ({ metadata }) =>
    taken.flatMap(({ topologyKey, domains }) => {
      const rival = domains.get(metadata.labels?.[topologyKey]);
      return rival ? { type: 'anti-affinity', rival, topologyKey } : [];
    });
}
