// NetworkPolicy, as its API reference defines it. Each answer may be unknown, and only a certain "no" denies.

import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import type { NetworkPolicyPeer, NetworkPolicyPort } from 'kubernetes-types/networking/v1.js';
import { podSpecOf } from '../cluster/addresses.js';
import { groupBy } from '../cluster/grouping.js';
import { isSelected } from '../cluster/selectors.js';
import { isWithin } from '../host/ranges.js';
import { present } from '../lookup.js';
import { isKind, type KubeObject, type ObjectOf } from '../objects/object-types.js';
import { isShown } from '../objects/shown.js';
import type { State } from '../state.js';
import { labelsOf } from './backends.js';
import { addressesOf } from './listeners.js';
import { numberIn, protocolOf } from './ports.js';

type Policy = ObjectOf<'NetworkPolicy'>;
type Direction = 'Ingress' | 'Egress';
/** Undefined is "it may be". */
type Answer = boolean | undefined;

/** One end of a connection. What is left out may be anything. */
export interface End {
  /** A pod, or a workload that stands for its pods. */
  object?: KubeObject;
  namespace?: string | undefined;
  labels?: Record<string, string> | undefined;
  /** It has other labels too. */
  isPartlyLabelled?: boolean;
  addresses?: string[] | undefined;
  /** It is no pod, so no selector means it. */
  isOutside?: boolean;
}

export interface Connection {
  from: End;
  to: End;
  /** At the pod, after a Service has passed it on. */
  port: number | undefined;
  protocol: string;
}

export interface Denial {
  direction: Direction;
  /** Those that isolate the pod. None of them allows the connection. */
  policies: Policy[];
}

export type PolicyVerdict = 'allowed' | 'unknown' | Denial;

const any = (answers: Answer[]): Answer => answers.includes(true) || (answers.includes(undefined) ? undefined : false);
const all = (answers: Answer[]): Answer => !answers.includes(false) && (answers.includes(undefined) ? undefined : true);

export function endOf(object: KubeObject): End {
  const labels = labelsOf(object);
  const addresses = isKind(object, 'Pod') ? addressesOf(object) : [];
  return {
    object,
    namespace: object.metadata.namespace,
    labels: isShown(object, labels) ? (labels ?? {}) : undefined,
    addresses: addresses.length ? addresses : undefined,
  };
}

/** What a policy does with such a pod is up to the network plugin. */
const isOnHost = ({ object }: End): boolean => Boolean(object && podSpecOf(object)?.hostNetwork);

function selects(selector: LabelSelector, { labels, isPartlyLabelled }: End): Answer {
  const keys = [...Object.keys(selector.matchLabels ?? {}), ...(selector.matchExpressions ?? []).map(({ key }) => key)];
  if (keys.length && (!labels || (isPartlyLabelled && keys.some((key) => !Object.hasOwn(labels, key)))))
    return undefined;
  return isSelected(labels, selector);
}

function labelsOfNamespace(name: string, state: State): End {
  const labels = present(state.find('Namespace', undefined, name))?.metadata.labels;
  return { labels: { 'kubernetes.io/metadata.name': name, ...labels }, isPartlyLabelled: !labels };
}

function isPeer(
  { ipBlock, namespaceSelector, podSelector }: NetworkPolicyPeer,
  end: End,
  policy: Policy,
  state: State,
): Answer {
  if (ipBlock) {
    const isIn = (address: string): Answer =>
      all([isWithin(address, ipBlock.cidr), !ipBlock.except?.some((cidr) => isWithin(address, cidr))]);
    const answer = end.addresses && any(end.addresses.map(isIn));
    // Plugins differ on whether a block of addresses can mean a pod.
    return answer && !end.isOutside ? undefined : answer;
  }
  if (end.isOutside) return false;
  if (isOnHost(end) || (!end.object && !end.namespace) || (!namespaceSelector && !podSelector)) return undefined;
  const isInNamespace = namespaceSelector
    ? selects(namespaceSelector, end.namespace ? labelsOfNamespace(end.namespace, state) : {})
    : end.namespace === policy.metadata.namespace;
  return all([isInNamespace, selects(podSelector ?? {}, end)]);
}

function isPort(allowed: NetworkPolicyPort, { to, port, protocol }: Connection): Answer {
  if (protocolOf(allowed) !== protocol) return false;
  if (allowed.port === undefined) return true;
  if (port === undefined) return undefined;
  if (typeof allowed.port === 'number') return port >= allowed.port && port <= (allowed.endPort ?? allowed.port);
  const named = to.object && numberIn(to.object, allowed.port);
  return named === undefined ? undefined : named === port;
}

function allows(policy: Policy, direction: Direction, connection: Connection, state: State): Answer {
  const { ingress, egress } = policy.spec ?? {};
  const rules =
    direction === 'Ingress'
      ? ingress?.map(({ from, ports }) => ({ peers: from, ports }))
      : egress?.map(({ to, ports }) => ({ peers: to, ports }));
  if (!isShown(policy, rules)) return undefined;
  const other = direction === 'Ingress' ? connection.from : connection.to;
  return any(
    (rules ?? []).map(({ peers, ports }) =>
      all([
        !peers?.length || any(peers.map((peer) => isPeer(peer, other, policy, state))),
        !ports?.length || any(ports.map((port) => isPort(port, connection))),
      ]),
    ),
  );
}

function isolates(policy: Policy, direction: Direction, end: End): Answer {
  const { podSelector, policyTypes, egress } = policy.spec ?? {};
  const types = policyTypes?.length ? policyTypes : ['Ingress', ...(egress?.length ? ['Egress'] : [])];
  return all([
    isShown(policy, podSelector) ? selects(podSelector ?? {}, end) : undefined,
    isShown(policy, policyTypes) ? types.includes(direction) : undefined,
  ]);
}

const policiesByNamespace = (state: State) =>
  groupBy(state.all('NetworkPolicy'), ({ metadata }) => metadata.namespace ?? '');

function verdictAt(direction: Direction, connection: Connection, state: State): PolicyVerdict {
  const end = direction === 'Ingress' ? connection.to : connection.from;
  if (end.isOutside) return 'allowed';
  if (!end.object && !end.namespace) return 'unknown';
  const policies = (state.derive(policiesByNamespace).get(end.namespace ?? '') ?? [])
    .map((policy) => ({ policy, applies: isolates(policy, direction, end) }))
    .filter(({ applies }) => applies !== false);
  if (!policies.length) return state.isListed('NetworkPolicy', end.namespace) ? 'allowed' : 'unknown';
  if (isOnHost(end)) return 'unknown';
  const isAllowed = any(
    policies.map(({ policy, applies }) => all([applies, allows(policy, direction, connection, state)])),
  );
  if (isAllowed) return 'allowed';
  const isolating = policies.flatMap(({ policy, applies }) => (applies ? [policy] : []));
  return isAllowed === false && isolating.length ? { direction, policies: isolating } : 'unknown';
}

/** A connection must be let out of one pod and into the other. With no client named, only the way in is judged. */
export function policyVerdict(connection: Connection, state: State): PolicyVerdict {
  const { from, to } = connection;
  // No policy keeps a pod from itself.
  if (from.object && from.object === to.object) return 'unknown';
  const directions: Direction[] = from.object ? ['Egress', 'Ingress'] : ['Ingress'];
  const verdicts = directions.map((direction) => verdictAt(direction, connection, state));
  return verdicts.find((one) => typeof one === 'object') ?? (verdicts.includes('unknown') ? 'unknown' : 'allowed');
}
