import { type Observation, observationOn } from '../../model/observation.js';
import { type CleanupProgress, cleanupProgress, cleanupsIn } from '../../model/rancher/cleanup.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'rancher/cleanup-running',
  kind: 'risk',
  messages: [],
  observes: ['job', 'standing'],
  needs: ['Event', 'Job', 'Namespace', 'Node', 'Pod', 'objects'],
  inspect: runningCleanups,
  title: {
    en: "An earlier Rancher's clean-up has not ended[[: {job}]]",
    zh: '上一个 Rancher 的清理任务还没有结束[[：{job}]]',
  },
  explanation: [
    {
      en: 'Rancher starts this Job when an imported cluster is removed. It waits a minute and then deletes cattle-system, so an agent that is imported now would be deleted with it.',
      zh: '移除导入的集群时，Rancher 会启动这个 Job。它等待一分钟后删除 cattle-system，此时重新导入的 agent 会被一并删掉。',
    },
    {
      en: 'It is stuck, often because it always pulls its image afresh. It will still do this whenever it gets going.',
      zh: '它已卡住（常见原因是它每次都要重新拉取镜像），但只要恢复运行，仍会执行删除。',
      when: 'standing=stuck',
    },
    {
      en: 'The cluster has already been imported again, so delete the Job now.',
      zh: '集群已经重新导入，请立即删除该 Job。',
      when: 'standing=overtaken',
    },
  ],
  check: [
    {
      where: 'downstream',
      why: { en: 'Import only once the Job has ended.', zh: '等该 Job 结束后再导入。' },
      run: 'kubectl -n default get jobs,pods',
    },
  ],
  fix: [
    {
      where: 'downstream',
      why: {
        en: 'If it is stuck, or the cluster has been imported again, delete it.',
        zh: '如果它已卡住，或集群已重新导入，删除它。',
      },
      run: 'kubectl -n default delete job {job}',
    },
  ],
  references: ['https://github.com/rancher/rancher/blob/main/pkg/agent/clean/cluster.go'],
});

const CLEANUP_TEXTS: Record<CleanupProgress, string> = {
  working: 'has not ended',
  stuck: 'has not ended, and is not getting on',
  overdue: 'has not ended, and is taking longer than usual',
  overtaken: 'has not ended, and is older than the agent',
};

function runningCleanups(state: State): Observation[] {
  return cleanupsIn(state).map((job) => {
    const [{ name }, progress] = [job.metadata, cleanupProgress(job, state)];
    return observationOn(job, state, `Job default/${name} ${CLEANUP_TEXTS[progress]}`, {
      facts: { job: name, standing: progress },
    });
  });
}

export const examples: Examples = { match: [], ignore: [] };
