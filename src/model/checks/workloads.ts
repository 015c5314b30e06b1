import { HOUR } from '../../text/time.js';
import { isInTrouble, statusesOf } from '../cluster/containers.js';
import { isInClosingNamespace } from '../cluster/deletion.js';
import { placeFor } from '../cluster/owners.js';
import {
  hasMetError,
  hasSandbox,
  isAtWork,
  isFailing,
  isNodeDown,
  isWithinDeadline,
  podHealth,
  setUpFailure,
  VOLUME_FAILURES,
} from '../cluster/pod-health.js';
import { managerOf, type Revision, revisionsOf } from '../cluster/revisions.js';
import { type Workload, workloadsIn } from '../cluster/selectors.js';
import { type Change, changesBetween, changeText } from '../cluster/template-diff.js';
import { replicasOf, workloadHealth } from '../cluster/workloads.js';
import { conditionOf, type Pod, subjectFor } from '../objects/object-types.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

const findStalled = (state: State): Workload[] =>
  workloadsIn(state).filter((one) => !isInClosingNamespace(one, state) && workloadHealth(one, state) === 'stalled');

export function* stalledWorkloads(state: State): Generator<Sign> {
  for (const workload of state.derive(findStalled)) {
    const { wanted, ready } = replicasOf(workload);
    // Old pods may keep the count whole while the new ones fail.
    const [newest] = revisionsOf(workload, state);
    const updated = newest?.pods.filter((pod) => podHealth(pod, state) === 'well').length ?? ready;
    const text = `Replicas: ${wanted} desired | ${ready} ready${updated < ready ? ` | ${updated} ready and up to date` : ''}`;
    yield signOn(workload, state, text, { facts: { ready: String(Math.min(ready, updated)), wanted: String(wanted) } });
  }
}

const PLACEMENT =
  /resources|nodeSelector|affinity|tolerations|topologySpread|hostPort|volumes|schedulerName|schedulingGates/;
const MOST_CHANGES = 4;

/** A new pod may fail for what has become of the cluster since the old ones started, and not for what was changed. */
function mayFailFor(changes: readonly Change[], pod: Pod, state: State): boolean {
  const touches = (fields: RegExp): boolean => changes.some(({ path }) => fields.test(path));
  if (!isFailing(pod, state) || pod.status?.phase === 'Failed' || isNodeDown(pod.spec?.nodeName, state)) return false;
  if (!pod.spec?.nodeName) return touches(PLACEMENT);
  if (statusesOf(pod).some(({ state }) => /Image/.test(state?.waiting?.reason ?? ''))) return touches(/image/);
  if (hasSandbox(pod) || statusesOf(pod).some((one) => isInTrouble(one, pod, state))) return true;
  return VOLUME_FAILURES.has(setUpFailure(pod, state)?.reason ?? '') && touches(/^volumes/);
}

function badRollout(workload: Workload, [newest, ...older]: Revision[], state: State): Sign | undefined {
  const isWell = (pod: Pod): boolean => podHealth(pod, state) === 'well';
  const running = older.find(({ pods }) => pods.some(isWell));
  const previous = running ?? older[0];
  if (!newest || !previous || newest.pods.some(isWell) || older.some(({ pods }) => !running && pods.length))
    return undefined;
  // With the old pods gone, nothing shows that they ran; only a change that is recent, or never completed, is suspect.
  const isUnfinished = /^(?:ReplicaSetUpdated|ProgressDeadlineExceeded)$/.test(
    conditionOf(workload, 'Progressing')?.reason ?? '',
  );
  if (!running && !isUnfinished && state.age(newest.object.metadata.creationTimestamp) > HOUR) return undefined;
  const changes = changesBetween(previous.template, newest.template);
  const isProbeChanged = changes.some(({ path }) => /(?:readiness|startup)Probe/.test(path));
  const isMerelySlow = (pod: Pod): boolean =>
    isAtWork(pod, state) &&
    isWithinDeadline(pod, state) &&
    !isProbeChanged &&
    statusesOf(pod).every(({ restartCount }) => !restartCount);
  const failing = changes.length
    ? newest.pods.filter((pod) => mayFailFor(changes, pod, state) && !isMerelySlow(pod))
    : [];
  // "Confirmed" lets fix roll it back, which ends every new pod.
  const isProven = failing.some((pod) => hasMetError(pod, state)) && !newest.pods.some((pod) => isAtWork(pod, state));
  const pod =
    failing.find(({ metadata }) => state.logTails.has(`${metadata.namespace}/${metadata.name}`)) ?? failing[0];
  if (!pod) return undefined;
  const more = changes.length > MOST_CHANGES ? `; +${changes.length - MOST_CHANGES}` : '';
  const change = changes.slice(0, MOST_CHANGES).map(changeText).join('; ') + more;
  return signOn(workload, state, `Revision ${previous.number} → ${newest.number}: ${change}`, {
    place: { ...placeFor(pod), object: subjectFor(workload) },
    facts: {
      change,
      revision: String(newest.number),
      previous: String(previous.number),
      resource: workload.kind.toLowerCase(),
      manager: managerOf(workload),
    },
    confidence: running && isProven ? 'confirmed' : 'likely',
  });
}

/** Workloads whose newest revision fails where the one before it ran, with what differs between the two. */
export const badRollouts = (state: State): Sign[] =>
  state.derive(findStalled).flatMap((workload) => badRollout(workload, revisionsOf(workload, state), state) ?? []);

const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The API server checks each field of a schedule, but not that the day exists in the month. */
function namesNoDate(schedule: string): boolean {
  const [, , days = '', months = '', weekday = ''] = schedule.trim().split(/\s+/);
  if (!/^[\d,]+$/.test(days) || !/^[\d,]+$/.test(months) || !/^[*?]$/.test(weekday)) return false;
  const first = Math.min(...days.split(',').map(Number));
  return months.split(',').every((month) => first > (LONGEST_MONTHS[Number(month) - 1] ?? 31));
}

export function* unrunnableSchedules(state: State): Generator<Sign> {
  for (const job of state.all('CronJob')) {
    const { schedule = '', startingDeadlineSeconds: deadline = 1, suspend } = job.spec ?? {};
    if (suspend) continue;
    if (namesNoDate(schedule)) yield signOn(job, state, `Schedule: ${schedule}`, { facts: { schedule } });
    else if (deadline <= 0)
      yield signOn(job, state, `Starting Deadline Seconds: ${deadline}s`, {
        facts: { schedule, deadline: String(deadline) },
      });
  }
}
