import { badRollouts } from '../../model/checks/workloads.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'workload/bad-rollout',
  kind: 'cause',
  messages: [
    { match: 'release {release} failed, and has been rolled back due to', weak: true, confidence: 'possible' },
  ],
  explains: {
    dependency: [
      'image/not-found',
      'image/never-pull',
      'image/invalid-reference',
      'image/wrong-architecture',
      'image/pull-failed',
      'workload/command-not-found',
      'workload/out-of-memory',
      'workload/permission-denied',
      'workload/reference-missing',
      'workload/run-as-non-root',
      'workload/container-create-failed',
      'dns/host-not-found',
      'scheduling/insufficient-resources',
      'scheduling/selector-mismatch',
      'scheduling/pod-pending',
      'storage/host-path-invalid',
      'storage/mount-timeout',
    ],
    pod: ['effect/pod-cut-off'],
  },
  inspect: badRollouts,
  observes: ['change', 'revision', 'previous', 'resource', 'manager'],
  perOwner: true,
  quotesLastWords: true,
  title: {
    en: 'The new revision of {name|a workload}[[ in release {release}]] fails where the last one ran',
    zh: '[[{name} ]]新版本运行失败，而上一个版本正常[[（release {release}）]]',
  },
  explanation: [
    {
      en: 'What changed[[ from revision {previous} to {revision}]]: {change}',
      zh: '[[从版本 {previous} 到 {revision} ]]改了什么：{change}',
      when: 'change',
    },
    { en: "The new pods' last words: {lastWords}", zh: '新 Pod 最后输出的是：{lastWords}', when: 'lastWords' },
    {
      en: 'The same cluster ran the revision before, so suspect what changed: the image, its arguments, its environment or its resources.',
      zh: '上一个版本在同一集群里运行正常，所以先怀疑这次改动的内容：镜像、参数、环境变量或资源配置。',
      when: '!change',
    },
    {
      en: '{manager} manages this workload, and would write a manual rollback over. Revert the change there.',
      zh: '这个工作负载由 {manager} 管理，手动回滚会被它覆盖。请在 {manager} 里撤销这次改动。',
      when: 'manager',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: 'List the revisions; add --revision=N to see and compare two.',
        zh: '列出历史版本；加上 --revision=N 可查看并对比两个版本。',
      },
      run: 'kubectl rollout history {resource|deployment}/{name} -n {namespace}',
      when: '!release',
    },
    {
      where: 'cluster',
      why: { en: 'See which revision failed and which one runs now.', zh: '查看哪个版本失败了，现在运行的是哪个。' },
      run: 'helm history {release} -n {namespace}',
      when: 'release',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: "Save the new pods' logs, then go back, provided that the new revision has not migrated data. If Helm or GitOps owns the workload, revert there instead.",
        zh: '先保存新 Pod 的日志，确认新版本没有迁移过数据后再回滚。如果工作负载由 Helm 或 GitOps 管理，请在那边回退。',
      },
      run: 'kubectl rollout undo {resource|deployment}/{name} -n {namespace}[[ --to-revision={previous}]]',
      when: '!release',
    },
    {
      where: 'cluster',
      why: {
        en: 'A StatefulSet does not replace a pod that never became ready, so once you have gone back, delete that pod.',
        zh: 'StatefulSet 不会替换从未就绪的 Pod，所以回滚之后还要删掉这个 Pod。',
      },
      run: 'kubectl delete pod {pod} -n {namespace}',
      when: 'resource=statefulset',
    },
    {
      where: 'cluster',
      why: {
        en: "Helm has already gone back. Find in the namespace's events why the new pods failed before you upgrade again.",
        zh: 'Helm 已经自动回滚。再次升级前，先从命名空间的事件里查明新 Pod 失败的原因。',
      },
      when: 'release',
    },
  ],
  references: ['https://github.com/helm/helm/blob/main/pkg/action/upgrade.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Error: UPGRADE FAILED: release cart failed, and has been rolled back due to atomic being set: timed out waiting for the condition',
      facts: { release: 'cart' },
      command: 'helm history cart',
    },
  ],
  ignore: ['Rollback was a success! Happy Helming!'],
};
