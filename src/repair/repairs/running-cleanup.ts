import { CLEANUP_PATIENCE, cleanupProgress, cleanupsIn, isRanchersJob, type Job } from '../../model/rancher/cleanup.js';
import { SECOND } from '../../text/time.js';
import { cleanupLeftToUser, managementRemains } from '../conditions/rancher-gone.js';
import { readObject, refOf, seenAs } from '../objects.js';
import type { Plan, Repair, Situation } from '../plan.js';
import type { Step } from '../steps/index.js';

const LET_IT_END: Plan = {
  summary: {
    en: "Let Rancher's own clean-up end: it is at work, and removes more than kubevet does. If an error stops it instead, it is deleted next.",
    zh: '等待 Rancher 自己的清理任务结束：它正在运行，清理的范围也比 kubevet 更全。如果它因出错而卡住，下一步会删除它。',
  },
  steps: [{ kind: 'wait', until: { is: 'cleanup-at-rest' }, seconds: CLEANUP_PATIENCE.whole / SECOND + 30 }],
  interrupts: [],
  expects: [{ is: 'cleanup-ended' }, { is: 'import-possible' }],
  isPartial: true,
};

const LOST = {
  en: 'The Job is not created again: it would delete the next import, and its account and role go with it. The journal keeps a copy.',
  zh: '该 Job 不会重建：它会删掉下一次导入的内容，其账号和角色也会随它一起删除。操作记录中保存了它的副本。',
};

async function removalOf(jobs: Job[], { state, site }: Situation): Promise<Plan | []> {
  const whole = await Promise.all(jobs.map((job) => readObject(refOf(job), site)));
  const objects = whole.flatMap((job) => (job ? seenAs(job) : []));
  if (!objects.length) return [];
  const isOvertaken = jobs.some((job) => cleanupProgress(job, state) === 'overtaken');
  return {
    summary: isOvertaken
      ? {
          en: "Delete an earlier Rancher's clean-up Job. The cluster has been imported again since, and the Job would delete the new agent.",
          zh: '删除上一个 Rancher 的清理 Job。集群在它之后已重新导入，它会把新的 agent 删掉。',
        }
      : {
          en: "Delete Rancher's clean-up Job. It is stuck, and whenever it got going it would delete cattle-system, with any new agent in it.",
          zh: '删除 Rancher 的清理 Job。它已卡住，而一旦恢复运行就会删除 cattle-system，新导入的 agent 也会被删掉。',
        },
    steps: [
      ...objects.map(
        (object): Step => ({
          kind: 'delete-object',
          object,
          cascades: true,
          lost: LOST,
          requires: [{ is: 'not-management' }],
        }),
      ),
      ...objects.map(({ name }): Step => ({ kind: 'wait', until: { is: 'cleanup-stopped', job: name }, seconds: 120 })),
    ],
    interrupts: [],
    notes: [
      {
        en: "The Job would also have removed the earlier Rancher's roles and bindings, which stay: kubectl get clusterrolebindings,rolebindings -A -l cattle.io/creator=norman",
        zh: '该 Job 原本还会删除上一个 Rancher 的角色和绑定，这些会保留下来：kubectl get clusterrolebindings,rolebindings -A -l cattle.io/creator=norman',
      },
    ],
    expects: objects.map((object) => ({ is: 'object-gone', object })),
    isPartial: true,
  };
}

export const runningCleanup: Repair = {
  ids: ['rancher/cleanup-running'],
  precedes: ({ id, facts, subjects }) =>
    /^(?:api|rancher)\//.test(id) &&
    [facts.finalizer, ...subjects.map(({ namespace, name }) => namespace ?? name)].some((name) =>
      name?.includes('cattle'),
    ),
  async plan(situation) {
    const { state } = situation;
    const refusal = managementRemains(state);
    if (refusal) return refusal;
    const due = cleanupsIn(state).filter((job) => cleanupProgress(job, state) !== 'working');
    if (!due.length) return LET_IT_END;
    const removable = due.filter((job) => isRanchersJob(job) && cleanupProgress(job, state) !== 'overdue');
    return [await removalOf(removable, situation), cleanupLeftToUser(state) ?? []].flat();
  },
};
