import { present } from '../../model/lookup.js';
import { cleanupProgress, cleanupsIn, podsOfCleanup } from '../../model/rancher/cleanup.js';
import { CATTLE_SYSTEM, IMPERSONATION } from '../../model/rancher/downstream.js';
import { parseTime } from '../../text/time.js';
import { readLists } from '../objects.js';
import type { ConditionKind } from './kind.js';
import { notEnded, unlisted } from './rancher-gone.js';

const PODS = { kind: 'Pod', namespace: 'default' };
const NAMESPACES = { kind: 'Namespace' };
const JOBS = { kind: 'Job', namespace: 'default' };
/** These show a new import, and the wait can do without them. */
const IMPORTED = [
  { kind: 'Deployment', namespace: CATTLE_SYSTEM },
  { kind: 'Secret', namespace: CATTLE_SYSTEM, isMetadataOnly: true },
];

/** A Job is at work for a limited time, so this always comes true. */
export const cleanupAtRest: ConditionKind<{ is: 'cleanup-at-rest' }> = {
  name: 'cleanup-at-rest',
  describe: () => ({
    en: "Rancher's clean-up has ended, is stuck or is overdue",
    zh: 'Rancher 的清理任务结束、卡住或超时',
  }),
  async obstacle(_, site) {
    const state = await readLists([JOBS, PODS, NAMESPACES, ...IMPORTED], site);
    const job = cleanupsIn(state).find((one) => cleanupProgress(one, state, site.client.now) === 'working');
    const label = `Job default/${job?.metadata.name}`;
    return unlisted([JOBS], state) ?? (job && { en: `${label} is still at work.`, zh: `${label} 仍在运行。` });
  },
};

export const cleanupEnded: ConditionKind<{ is: 'cleanup-ended' }> = {
  name: 'cleanup-ended',
  describe: () => ({ en: "Rancher's clean-up has ended", zh: 'Rancher 的清理任务结束' }),
  async obstacle(_, site) {
    const state = await readLists([JOBS], site);
    return unlisted([JOBS], state) ?? cleanupsIn(state).map(notEnded)[0];
  },
};

/** A pod on a silent node never goes, but its account goes with the Job, so its grace period is enough. */
export const cleanupStopped: ConditionKind<{ is: 'cleanup-stopped'; job: string }> = {
  name: 'cleanup-stopped',
  describe: ({ job }) => ({ en: `the pods of Job default/${job} have stopped`, zh: `Job default/${job} 的 Pod 停止` }),
  async obstacle({ job }, site) {
    const state = await readLists([PODS], site);
    const pod = podsOfCleanup(job, state).find(
      ({ metadata }) => (parseTime(metadata.deletionTimestamp ?? '') ?? Number.POSITIVE_INFINITY) > site.client.now,
    );
    const label = `Pod default/${pod?.metadata.name}`;
    return unlisted([PODS], state) ?? (pod && { en: `${label} has not stopped.`, zh: `${label} 还没有停止。` });
  },
};

export const importPossible: ConditionKind<{ is: 'import-possible' }> = {
  name: 'import-possible',
  describe: () => ({ en: "none of Rancher's namespaces is being deleted", zh: 'Rancher 的命名空间都不在删除中' }),
  async obstacle(_, site) {
    const state = await readLists([NAMESPACES], site);
    const name = [CATTLE_SYSTEM, IMPERSONATION].find(
      (one) => present(state.find('Namespace', undefined, one))?.metadata.deletionTimestamp,
    );
    if (!name) return unlisted([NAMESPACES], state);
    return { en: `The namespace ${name} is still being deleted.`, zh: `命名空间 ${name} 仍在删除中。` };
  },
};
