import { runningCleanups } from '../../evidence/checks/rancher-leftovers.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'rancher/cleanup-running',
  kind: 'risk',
  messages: [],
  observes: ['job'],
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
      why: { en: 'If it cannot start or never ends, delete it.', zh: '如果它无法启动或一直不结束，删除它。' },
      run: 'kubectl -n default delete job {job}',
    },
  ],
  references: ['https://github.com/rancher/rancher/blob/main/pkg/agent/clean/cluster.go'],
});

export const examples: Examples = { match: [], ignore: [] };
