import { MINUTE, SECOND } from '../../text/time.js';
import { present } from '../lookup.js';
import { conditionOf, isKind, type KubeObject, type ObjectOf, type Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { coversUpdateOf, deadWebhooks, unavailableApis } from './extensions.js';
import { groupBy } from './grouping.js';
import { contentOf } from './owners.js';
import { hasCondition, isNodeDown } from './pod-health.js';

export type Namespace = ObjectOf<'Namespace'>;

/** How long a deletion may wait before it counts as stuck. docs/cluster.md states these. */
export const DELETION_PATIENCE = {
  /** A finalizer in a namespace that is being deleted, where its controller has often gone with the rest. */
  inNamespace: 10 * SECOND,
  finalizer: MINUTE,
  /** Kubernetes' own finalizers wait for disks and load balancers. */
  builtIn: 5 * MINUTE,
  /** After the pod's own grace period. */
  pod: MINUTE,
  namespace: 5 * MINUTE,
};

const CLAIM_PROTECTION = 'kubernetes.io/pvc-protection';
export const isBuiltIn = (finalizer: string): boolean =>
  /^(?:orphan|foregroundDeletion)$|(?:^|\.)(?:kubernetes|k8s)\.io(?:\/|$)|^external-attacher\//.test(finalizer);

/** K3s and RKE2 take a deleted server out of etcd under this one (k3s, pkg/etcd/member_controller.go). */
export const ETCD_MEMBERSHIP = 'wrangler.cattle.io/managed-etcd-controller';

export interface Hold {
  object: KubeObject;
  finalizer: string;
  /** The pods that keep a claim. */
  users: Pod[];
}

const podsByClaim = (state: State) =>
  groupBy(state.all('Pod'), ({ metadata, spec }) =>
    spec?.nodeName
      ? spec.volumes?.flatMap(({ persistentVolumeClaim: one }) => (one ? `${metadata.namespace}/${one.claimName}` : []))
      : [],
  );

export const usersOf = ({ metadata }: KubeObject, state: State): Pod[] =>
  state.derive(podsByClaim).get(`${metadata.namespace}/${metadata.name}`) ?? [];

/** The kubelet has not said that the pod's containers are gone. */
const isStillStopping = ({ metadata, spec, status }: Pod): boolean =>
  Boolean(spec?.nodeName && metadata.deletionGracePeriodSeconds) &&
  status?.phase !== 'Failed' &&
  status?.phase !== 'Succeeded';

function holdsOn(object: KubeObject, state: State): Hold[] {
  const { deletionTimestamp, finalizers = [], namespace } = object.metadata;
  if (!deletionTimestamp || (isKind(object, 'Pod') && isStillStopping(object))) return [];
  const home = object.kind === 'Namespace' ? object : namespace && state.find('Namespace', undefined, namespace);
  // What was orphaned by a forced deletion is a finding of its own.
  if (home === 'absent') return [];
  const isClosing = typeof home === 'object' && home.metadata.deletionTimestamp !== undefined;
  const age = state.age(deletionTimestamp);
  return finalizers.flatMap((finalizer) => {
    const users = finalizer === CLAIM_PROTECTION ? usersOf(object, state) : [];
    // Text seldom shows every pod with its volumes, so it cannot say that none uses a claim.
    if (object.printed && finalizer === CLAIM_PROTECTION && !users.length) return [];
    const staying = users.filter(({ metadata }) => !metadata.deletionTimestamp);
    const { builtIn, inNamespace, finalizer: usual } = DELETION_PATIENCE;
    const patience =
      staying.length && !isClosing ? inNamespace : isBuiltIn(finalizer) ? builtIn : isClosing ? inNamespace : usual;
    return age >= patience ? { object, finalizer, users } : [];
  });
}

const findHolds = (state: State): Hold[] => [...state.everything()].flatMap((object) => holdsOn(object, state));

/** The finalizers that have held a deleted object for too long. */
export const holdsIn = (state: State): Hold[] => state.derive(findHolds);

export const isStuckStopping = (pod: Pod, state: State): boolean =>
  pod.metadata.deletionTimestamp !== undefined &&
  isStillStopping(pod) &&
  state.age(pod.metadata.deletionTimestamp) >= (isNodeDown(pod.spec?.nodeName, state) ? 0 : DELETION_PATIENCE.pod);

export const webhooksBlocking = (object: KubeObject, state: State): KubeObject[] =>
  deadWebhooks(state).flatMap(({ configuration, webhook, isBlocking }) =>
    isBlocking && coversUpdateOf(webhook, object, state) ? configuration : [],
  );

const heldByNamespace = (state: State) =>
  groupBy(holdsIn(state), ({ object: { kind, metadata } }) =>
    kind === 'Namespace' ? metadata.name : metadata.namespace,
  );

/**
 * What keeps a deleted namespace. Its conditions cannot be relied on for this: while any pod remains, the controller
 * touches nothing else and says that all content is removed.
 */
export function holdersOf(namespace: Namespace, state: State): KubeObject[] {
  const { name, deletionTimestamp } = namespace.metadata;
  if (!deletionTimestamp) return [];
  const held =
    state
      .derive(heldByNamespace)
      .get(name)
      ?.map(({ object }) => object) ?? [];
  const stuckPods = contentOf(name, state).filter((one) => isKind(one, 'Pod') && isStuckStopping(one, state));
  const isSwept = !namespace.spec?.finalizers?.length;
  const message = hasCondition(namespace, 'NamespaceDeletionContentFailure')
    ? (conditionOf(namespace, 'NamespaceDeletionContentFailure')?.message ?? '')
    : '';
  const named = deadWebhooks(state).filter(({ webhook }) => message.includes(`"${webhook.name}"`));
  return [
    ...new Set([
      ...held,
      ...stuckPods,
      ...(isSwept ? [] : unavailableApis(state)),
      ...named.map(({ configuration }) => configuration),
      ...held.flatMap((object) => webhooksBlocking(object, state)),
    ]),
  ];
}

/** Whether its deletion is held, rather than under way. */
export function isStuck(namespace: Namespace, state: State): boolean {
  const { name, deletionTimestamp } = namespace.metadata;
  if (!deletionTimestamp) return false;
  if (holdersOf(namespace, state).length || hasCondition(namespace, 'NamespaceDeletionDiscoveryFailure')) return true;
  const failure = conditionOf(namespace, 'NamespaceDeletionContentFailure');
  if (failure?.status === 'True' && !failure.message?.includes('unexpected items still remain')) return true;
  // A pod's deletionTimestamp is the end of its grace period, which may be hours away.
  const isAwaitingPod = contentOf(name, state).some((one) => state.age(one.metadata.deletionTimestamp) < 0);
  // Where the held objects may not be read, the namespace's own word must do.
  const patience = unseenFinalizers(namespace, state).length
    ? DELETION_PATIENCE.inNamespace
    : DELETION_PATIENCE.namespace;
  return !isAwaitingPod && state.age(deletionTimestamp) >= patience;
}

/** The finalizers that the namespace says are holding it, and that no object in the state has. */
export function unseenFinalizers(namespace: Namespace, state: State): string[] {
  const { status, message = '' } = conditionOf(namespace, 'NamespaceFinalizersRemaining') ?? {};
  const named =
    status === 'True' ? [...message.matchAll(/(\S+) in \d+ resource/g)].map(([, name]) => name as string) : [];
  const seen = new Set(contentOf(namespace.metadata.name, state).flatMap(({ metadata }) => metadata.finalizers ?? []));
  return named.filter((name) => !seen.has(name) && !(state.survey && isBuiltIn(name)));
}

export const isInClosingNamespace = ({ metadata }: KubeObject, state: State): boolean =>
  present(state.find('Namespace', undefined, metadata.namespace ?? ''))?.metadata.deletionTimestamp !== undefined;
