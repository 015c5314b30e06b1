import { SECOND } from '../../text/time.js';
import { isInTrouble, isRestartedByProbe, isWarmingUp, runningInit, specOf } from '../cluster/containers.js';
import { isStuckStopping } from '../cluster/deletion.js';
import { eventsOf } from '../cluster/events.js';
import { controllerOf, placeFor, podsOf } from '../cluster/owners.js';
import {
  hasCondition,
  isAllowedToBeSlow,
  isFailing,
  isJobSuperseded,
  isNodeDown,
  isWithinDeadline,
  PATIENCE,
  podHealth,
} from '../cluster/pod-health.js';
import { isBroken, serviceStanding, servicesCalledBy } from '../cluster/services.js';
import { conditionOf, conditionText, type Pod, subjectFor } from '../objects/object-types.js';
import type { State } from '../state.js';
import { ageText, type Sign, signOn } from './sign.js';

const findFailing = (state: State): Pod[] =>
  state.all('Pod').filter((pod) => isFailing(pod, state) && !/^(?:Failed|Succeeded)$/.test(pod.status?.phase ?? ''));
const failingOnLiveNodes = (state: State): Pod[] =>
  state.derive(findFailing).filter(({ spec }) => !isNodeDown(spec?.nodeName, state));

/** Containers caught between two crashes, when their status does not say CrashLoopBackOff. */
export function* restartingContainers(state: State): Generator<Sign> {
  for (const pod of failingOnLiveNodes(state)) {
    for (const status of pod.status?.containerStatuses ?? []) {
      const end = status.state?.terminated ?? status.lastState?.terminated;
      const isRestarted = status.restartCount > 0 || pod.spec?.restartPolicy === 'Always';
      if (!end || !isRestarted || status.state?.waiting || !isInTrouble(status, pod, state)) continue;
      if (isRestartedByProbe(status, pod, state)) continue;
      const text = `Restart Count: ${status.restartCount} Last State: Terminated Reason: ${end.reason} Exit Code: ${end.exitCode}`;
      yield signOn(pod, state, text, { facts: { container: status.name, exitCode: String(end.exitCode) } });
    }
  }
}

/** Containers that run and stay unready, whether or not the events of their probes are still kept. */
export function* unreadyContainers(state: State): Generator<Sign> {
  for (const pod of failingOnLiveNodes(state)) {
    for (const status of pod.status?.containerStatuses ?? []) {
      const { startupProbe, readinessProbe } = specOf(pod, status.name) ?? {};
      const probe = status.started === false && startupProbe ? 'startup' : readinessProbe && 'readiness';
      if (!probe || status.ready || !status.state?.running || isWarmingUp(status, pod, state)) continue;
      const text = `State: Running (${ageText(status.state.running.startedAt, state)}) Ready: False`;
      const hasEvent = eventsOf(pod, state).some(({ reason }) => reason === 'Unhealthy');
      if (!hasEvent) yield signOn(pod, state, text, { facts: { container: status.name, probe } });
    }
  }
}

const FIRST_TRIES = 10 * SECOND;

/** Init containers that run and do not end. One that calls a Service with nothing behind it never will. */
export function* waitingInitContainers(state: State): Generator<Sign> {
  for (const pod of state.all('Pod')) {
    const init =
      pod.status?.phase === 'Pending' && !isNodeDown(pod.spec?.nodeName, state) ? runningInit(pod) : undefined;
    const since = init?.state?.running?.startedAt;
    if (!init || podHealth(pod, state) === 'leaving' || state.age(since) < FIRST_TRIES) continue;
    const isHopeless = servicesCalledBy(pod, state).some((service) => isBroken(serviceStanding(service, state)));
    if (!isHopeless && (state.age(since) < PATIENCE.init || isAllowedToBeSlow(pod, state))) continue;
    yield signOn(pod, state, `Init Container ${init.name} State: Running (${ageText(since, state)})`, {
      facts: { container: init.name },
      // A migration may rightly take minutes.
      confidence: isHopeless || !isWithinDeadline(pod, state) ? 'confirmed' : 'likely',
    });
  }
}

// The checks below see to it that no pod passes as healthy for want of a rule that knows why it is not. They need our
// own reading: other collectors do not say when they read a pod, and a paste holds whatever its author picked.
const surveyed = (state: State): Pod[] => (state.survey ? state.all('Pod') : []);

/** Pods that no scheduler has looked at. One that it has refused says why by itself. */
export function* unscheduledPods(state: State): Generator<Sign> {
  for (const pod of surveyed(state)) {
    if (pod.spec?.nodeName || pod.status?.phase !== 'Pending' || !isFailing(pod, state)) continue;
    const gates = pod.spec?.schedulingGates?.map(({ name }) => name).join(', ');
    const scheduler = pod.spec?.schedulerName;
    const lead = `Status: Pending (${ageText(pod.metadata.creationTimestamp, state)})`;
    if (gates) yield signOn(pod, state, `${lead} Scheduling Gates: ${gates}`, { facts: { gates, waitsFor: gates } });
    else if (!conditionOf(pod, 'PodScheduled'))
      yield signOn(pod, state, `${lead} Conditions: <none>`, { facts: { scheduler, waitsFor: scheduler } });
  }
}

export function* podsStuckCreating(state: State): Generator<Sign> {
  for (const pod of state.survey ? failingOnLiveNodes(state) : []) {
    if (!pod.spec?.nodeName || pod.status?.phase !== 'Pending') continue;
    const [event] = eventsOf(pod, state);
    const text = `Status: Pending (${ageText(pod.metadata.creationTimestamp, state)}) ${event?.text ?? ''}`;
    yield signOn(pod, state, text.trim(), { lastResort: true });
  }
}

export function* podsStuckTerminating(state: State): Generator<Sign> {
  for (const pod of surveyed(state).filter((one) => isStuckStopping(one, state)))
    yield signOn(pod, state, `Status: Terminating (lasts ${ageText(pod.metadata.deletionTimestamp, state)})`);
}

export function* unreadyPods(state: State): Generator<Sign> {
  for (const pod of surveyed(state).filter((one) => one.spec?.nodeName && isFailing(one, state))) {
    const { phase, reason, message } = pod.status ?? {};
    const ready = conditionOf(pod, 'Ready');
    const text =
      phase === 'Failed'
        ? ['Status: Failed', reason, message].filter(Boolean).join(' ')
        : ready && conditionText(ready);
    if (phase !== 'Failed' && isNodeDown(pod.spec?.nodeName, state))
      yield signOn(pod, state, `Node: ${pod.spec?.nodeName} (Ready Unknown)`, { facts: { stranded: 'yes' } });
    else if (text && phase !== 'Pending' && controllerOf(pod)?.kind !== 'Job')
      yield signOn(pod, state, text, { lastResort: true });
  }
}

/** Failed Jobs, each with a pod whose log can say why. */
export function* failedJobs(state: State): Generator<Sign> {
  for (const job of state.all('Job')) {
    const failure = conditionOf(job, 'Failed');
    if (!failure || !hasCondition(job, 'Failed') || isJobSuperseded(job, state)) continue;
    const pods = podsOf(job, state).filter(({ status }) => status?.phase === 'Failed');
    const pod = pods.find(({ metadata }) => state.logTails.has(`${metadata.namespace}/${metadata.name}`)) ?? pods[0];
    yield signOn(job, state, conditionText(failure), {
      facts: { deadline: failure.reason === 'DeadlineExceeded' ? 'yes' : undefined },
      ...(pod && { place: { ...placeFor(pod), object: subjectFor(job) } }),
    });
  }
}
