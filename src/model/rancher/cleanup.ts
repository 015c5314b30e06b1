import { MINUTE, parseTime, SECOND } from '../../text/time.js';
import { isWaitingOnFault, statusesOf } from '../cluster/containers.js';
import { eventsOf } from '../cluster/events.js';
import { contentOf } from '../cluster/owners.js';
import { isNodeDown } from '../cluster/pod-health.js';
import { present } from '../lookup.js';
import { conditionOf, type KubeObject, type ObjectOf, type Pod } from '../objects/object-types.js';
import { isManifest } from '../objects/shown.js';
import type { State } from '../state.js';
import { AGENT, CATTLE_SYSTEM } from './downstream.js';

export type Job = ObjectOf<'Job'>;

/**
 * - `stuck`: an error keeps it from running
 * - `overdue`: it has taken too long, but nothing shows that it has stopped working
 * - `overtaken`: the cluster has been imported again, and the Job would delete that agent
 */
export type CleanupProgress = 'working' | 'stuck' | 'overdue' | 'overtaken';

/** The Job pulls its image, sleeps for a minute, and then works for seconds. docs/repairs.md states these. */
export const CLEANUP_PATIENCE = { pod: 30 * SECOND, run: 3 * MINUTE, whole: 5 * MINUTE };

const isCleaningUp = (job: Job): boolean =>
  !isManifest(job) &&
  // A description does not show that a Job has failed.
  (!job.printed || Boolean(job.status?.active)) &&
  job.metadata.namespace === 'default' &&
  job.metadata.name.startsWith('cattle-cleanup-') &&
  !job.metadata.deletionTimestamp &&
  !['Complete', 'Failed'].some((type) => conditionOf(job, type)?.status === 'True');

export const cleanupsIn = (state: State): Job[] => state.all('Job').filter(isCleaningUp);

/** A name is too little to delete by. Rancher labels its Job, and tells the agent's image what to do. */
export const isRanchersJob = ({ metadata, spec }: Job): boolean =>
  metadata.labels?.['cattle.io/creator'] === 'norman' ||
  Boolean(spec?.template?.spec?.containers?.some(({ env }) => env?.some(({ name }) => name === 'CLUSTER_CLEANUP')));

/** By label, since they outlast the Job. */
export const podsOfCleanup = (job: string, state: State): Pod[] =>
  state.all('Pod').filter(({ metadata }) => metadata.namespace === 'default' && metadata.labels?.['job-name'] === job);

/** An import over the old agent keeps its namespace and Deployment, but always brings a Secret with the new token. */
function isOvertaken(job: Job, state: State): boolean {
  const home = present(state.find('Namespace', undefined, CATTLE_SYSTEM));
  if (!home || home.metadata.deletionTimestamp) return false;
  const createdAt = ({ metadata }: KubeObject): number => parseTime(metadata.creationTimestamp ?? '') ?? Number.NaN;
  const imported = contentOf(CATTLE_SYSTEM, state).filter(({ kind, metadata: { name } }) =>
    kind === 'Secret' ? name.startsWith('cattle-credentials-') : kind === 'Deployment' && name === AGENT,
  );
  return [home, ...imported].some((one) => createdAt(one) > createdAt(job));
}

export function cleanupProgress(job: Job, state: State, now = state.now): CleanupProgress {
  if (isOvertaken(job, state)) return 'overtaken';
  const age = (time: string | undefined): number => now - (parseTime(time ?? '') ?? Number.NEGATIVE_INFINITY);
  const pods = podsOfCleanup(job.metadata.name, state);
  const readyFor = (pod: Pod): number | undefined => {
    const ready = conditionOf(pod, 'Ready');
    return ready?.status === 'True' ? (pod.printed ? 0 : age(ready.lastTransitionTime)) : undefined;
  };
  const isHeld = (pod: Pod): boolean =>
    conditionOf(pod, 'PodScheduled')?.status === 'False' ||
    statusesOf(pod).some(isWaitingOnFault) ||
    isNodeDown(pod.spec?.nodeName, state);
  const isRefused = !pods.length && eventsOf(job, state).some(({ reason }) => reason === 'FailedCreate');
  const isRunning = pods.some((pod) => readyFor(pod) !== undefined && !isHeld(pod));
  if (job.spec?.suspend || isRefused || (pods.some(isHeld) && !isRunning)) return 'stuck';
  const isUnplaced =
    state.isListed('Pod', 'default') && !state.hasPrintedLists && !pods.some(({ spec }) => spec?.nodeName);
  const patience = isUnplaced ? CLEANUP_PATIENCE.pod : CLEANUP_PATIENCE.whole;
  const isLong = pods.some((pod) => (readyFor(pod) ?? 0) >= CLEANUP_PATIENCE.run);
  return isLong || age(job.metadata.creationTimestamp) >= patience ? 'overdue' : 'working';
}
