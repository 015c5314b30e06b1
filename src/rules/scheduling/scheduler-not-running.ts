import { hasLeader, lapsedLease, OVERDUE, youngestOf } from '../../model/cluster/control-plane.js';
import { controllerOf } from '../../model/cluster/owners.js';
import { ageText } from '../../model/cluster/wording.js';
import { stoppedBesideApiServer } from '../../model/host/components.js';
import { conditionOf, type Pod } from '../../model/objects/object-types.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { componentSteps, RESTORE_STATIC_POD } from '../component-steps.js';
import { defineRule, type Examples } from '../rule.js';

const NAME = 'kube-scheduler';
const { check, start } = componentSteps(NAME, 'server');

export default defineRule({
  id: 'scheduling/scheduler-not-running',
  kind: 'cause',
  messages: [],
  explains: { cluster: ['scheduling/pod-pending', 'workload/rollout-stalled', 'network/service-without-endpoints'] },
  needs: ['Lease', 'Pod', 'hosts'],
  inspect: idleScheduler,
  inspectHost: (host, state) =>
    hasLeader(NAME, state) ? [] : stoppedBesideApiServer(host, NAME).flatMap((seen) => [seen, ...waitingPods(state)]),
  observes: ['silence', 'holder', 'unit'],
  title: { en: 'The scheduler is not running', zh: '调度器没有在运行' },
  explanation: [
    {
      en: 'No new pod is given a node, so each stays Pending without any event. Pods that already have a node go on running.[[ Its Lease was last renewed {silence} ago, and no standby has taken over.]][[ It was held by {holder}.]]',
      zh: '新的 Pod 分不到节点，会一直 Pending，而且没有任何事件。已经在节点上的 Pod 不受影响。[[它的租约上一次续期是在 {silence} 之前，至今没有备用实例接手。]][[最后的持有者是 {holder}。]]',
    },
  ],
  check,
  fix: [start, RESTORE_STATIC_POD],
  references: [
    'https://kubernetes.io/docs/concepts/architecture/leases/#leader-election',
    'https://github.com/kubernetes/kubernetes/blob/master/cmd/kube-scheduler/app/server.go',
  ],
});

const isSchedulers = ({ spec }: Pod): boolean => (spec?.schedulerName ?? 'default-scheduler') === 'default-scheduler';

/** A scheduler writes this condition whether it places a pod or refuses it. */
const isUnseen = (pod: Pod, state: State): boolean =>
  isSchedulers(pod) &&
  pod.status?.phase === 'Pending' &&
  !pod.spec?.nodeName &&
  !conditionOf(pod, 'PodScheduled') &&
  !pod.metadata.deletionTimestamp &&
  state.age(pod.metadata.creationTimestamp) > OVERDUE;

function waitingPods(state: State): Observation[] {
  // In a description, the volumes follow the conditions.
  const pods = state.all('Pod').filter((pod) => isUnseen(pod, state) && (!pod.printed || pod.spec?.volumes));
  return pods.map((pod) => {
    const text = `Status: Pending (${ageText(pod.metadata.creationTimestamp, state)}) Conditions: <none>`;
    return observationOn(pod, state, text, { confidence: 'likely' });
  });
}

function idleScheduler(state: State): Observation[] {
  if (hasLeader(NAME, state)) return [];
  // A pod without a controller may have been made with its node's name.
  const judged = state
    .all('Pod')
    .filter(
      (pod) =>
        isSchedulers(pod) &&
        (pod.spec?.nodeName ? controllerOf(pod) : conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable'),
    );
  const idleFor = youngestOf(judged, state);
  const lease = lapsedLease(NAME, idleFor, state);
  if (lease) return [lease, ...waitingPods(state)];
  // Text does not show which scheduler a pod names.
  const isPassedOver = (pod: Pod): boolean =>
    isUnseen(pod, state) && state.age(pod.metadata.creationTimestamp) < idleFor;
  return state.survey && state.all('Pod').some(isPassedOver) ? waitingPods(state) : [];
}

export const examples: Examples = { match: [], ignore: [] };
