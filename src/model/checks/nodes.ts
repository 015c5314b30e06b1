import { SECOND } from '../../text/time.js';
import { groupBy } from '../cluster/grouping.js';
import { isJoining } from '../cluster/new-objects.js';
import { podsOn } from '../cluster/owners.js';
import { hasCondition, podHealth } from '../cluster/pod-health.js';
import { isSelected } from '../cluster/selectors.js';
import { conditionOf, conditionText, type Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { ageText, type Sign, signOn } from './sign.js';

export function* unreadyNodes(state: State): Generator<Sign> {
  for (const node of state.all('Node')) {
    const ready = conditionOf(node, 'Ready');
    if (!ready || ready.status === 'True' || (state.survey && isJoining(node, state))) continue;
    yield signOn(node, state, conditionText(ready), {
      facts: { silent: ready.status === 'Unknown' ? 'yes' : undefined },
    });
  }
}

/** The API server gave no answer at all about these kubelets, which is how a firewall looks from here. */
export const silentKubelets = (state: State): Sign[] =>
  state.probes.flatMap((probe) =>
    probe.of === 'kubelet' && probe.failure?.code === 'ETIMEDOUT'
      ? {
          source: `kubelet of ${probe.node}`,
          line: 0,
          text: 'A request for a log on this node timed out',
          place: { node: probe.node },
          confidence: 'possible',
        }
      : [],
  );

/** An approver, where there is one, takes a moment. */
const APPROVAL = 30 * SECOND;

export function* pendingServingRequests(state: State): Generator<Sign> {
  const requests = state
    .all('CertificateSigningRequest')
    .filter(({ spec }) => spec?.signerName === 'kubernetes.io/kubelet-serving');
  for (const [node, ofNode] of groupBy(requests, ({ spec }) => /^system:node:(.+)/.exec(spec.username ?? '')?.[1])) {
    const [newest] = ofNode.sort(
      (a, b) => state.age(a.metadata.creationTimestamp) - state.age(b.metadata.creationTimestamp),
    );
    if (!newest || newest.status?.conditions?.length || state.find('Node', undefined, node) === 'absent') continue;
    const { name, creationTimestamp } = newest.metadata;
    const probe = state.probes.find((one) => one.of === 'kubelet' && one.node === node);
    if (!probe?.failure && state.age(creationTimestamp) < APPROVAL) continue;
    yield signOn(
      newest,
      state,
      `${name} ${ageText(creationTimestamp, state)} ${newest.spec.signerName} ${newest.spec.username} Pending`,
      {
        place: { node },
        subject: { kind: 'Node', name: node },
        facts: { request: name },
        // A kubelet that answers is asking for a renewal, and has a certificate until the old one ends.
        confidence: probe?.failure ? 'confirmed' : probe ? 'possible' : 'likely',
      },
    );
  }
}

const isEvictable = ({ metadata }: Pod): boolean =>
  !metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet' || kind === 'Node');

/** Pods on a cordoned node that a drain cannot evict, and will not be able to by waiting. */
export function* blockedEvictions(state: State): Generator<Sign> {
  const budgets = groupBy(state.all('PodDisruptionBudget'), ({ metadata }) => metadata.namespace);
  for (const node of state.all('Node').filter((one) => one.spec?.unschedulable && hasCondition(one, 'Ready'))) {
    for (const pod of podsOn(node.metadata.name, state)) {
      if (!isEvictable(pod) || pod.status?.phase !== 'Running' || podHealth(pod, state) !== 'well') continue;
      for (const { metadata, spec, status } of budgets.get(pod.metadata.namespace ?? '') ?? []) {
        const { disruptionsAllowed, currentHealthy = 0, desiredHealthy, expectedPods = 0 } = status ?? {};
        // With fewer healthy pods than expected, a replacement is on its way or is a finding of its own.
        if (
          disruptionsAllowed !== 0 ||
          currentHealthy < expectedPods ||
          !spec?.selector ||
          !isSelected(pod.metadata.labels, spec.selector)
        )
          continue;
        const text = `Node ${node.metadata.name} is cordoned. PodDisruptionBudget ${metadata.name} Allowed disruptions: 0 Current: ${currentHealthy} Desired: ${desiredHealthy}`;
        yield signOn(pod, state, text, { facts: { budget: metadata.name } });
      }
    }
  }
}

/** The server could not be read, for whichever reason. A refusal of our credentials is an answer. */
export const unreadableServers = (state: State): Sign[] =>
  state.probes.flatMap((probe) => {
    if (probe.of !== 'server' || probe.failure.status === 401) return [];
    const { url, failure } = probe;
    const server = url.split('/')[2] as string;
    // These are already worded as kubectl words them, and found by the rule's patterns.
    if (!failure.status && /^E(?:CONN|HOSTUNREACH|NETUNREACH|TIMEDOUT)/.test(failure.code)) return [];
    const subject = { kind: 'APIServer', name: server };
    const facts = { server, answered: failure.status ? failure.message : undefined };
    return { source: url, line: 0, text: failure.message, facts, place: { object: subject }, subject };
  });
