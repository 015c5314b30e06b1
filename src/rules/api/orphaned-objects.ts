import { groupBy } from '../../model/cluster/grouping.js';
import { JUST_APPLIED } from '../../model/cluster/services.js';
import { namesOf } from '../../model/cluster/wording.js';
import type { KubeObject } from '../../model/objects/object-types.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'api/orphaned-objects',
  kind: 'risk',
  messages: [
    {
      match: 'namespaces {namespace} not found',
      with: ['when applying patch', 'when patching', 'could not be patched', 'remove finalizer', 'removing finalizer'],
    },
    {
      match: 'Error from server (NotFound): namespaces {namespace} not found',
      near: ['"finalizers":'],
      confidence: 'possible',
    },
  ],
  subjects: ['Namespace'],
  needs: ['Namespace', 'objects'],
  inspect: orphans,
  observes: ['orphans'],
  identity: ['namespace'],
  secondHand: true,
  title: {
    en: 'Objects remain in the deleted namespace[[ {namespace}]]',
    zh: '已删除的命名空间[[ {namespace} ]]里还残留着对象',
  },
  explanation: [
    {
      en: 'An object is there, but its namespace is not: it was forced away through /finalize. Such objects can be listed but not changed, and they come back to life in the next namespace of that name.',
      zh: '对象还在，所属的命名空间却没了：它是通过 /finalize 被强制删除的。这些对象能查到但改不了，再建同名命名空间时又会重新生效。',
    },
    { en: 'Left there: {orphans}.', zh: '残留的对象：{orphans}。', when: 'orphans' },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'List what was left behind.', zh: '列出残留的对象。' },
      run: 'kubectl api-resources --verbs=list --namespaced -o name | xargs -n 1 kubectl get -n {namespace} --ignore-not-found --no-headers -o custom-columns=KIND:.kind,NAME:.metadata.name,DELETED:.metadata.deletionTimestamp,FINALIZERS:.metadata.finalizers',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Create the namespace again so that they can be edited; workloads among them may start. Save what you need, deal with their finalizers, then delete the namespace normally.',
        zh: '重新创建该命名空间，这些对象才能修改（其中的工作负载可能会启动）。备份需要的内容，处理掉它们的 finalizer，再按正常方式删除命名空间。',
      },
      run: 'kubectl create namespace {namespace}',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle/admission.go',
  ],
});

/** Objects whose namespace was forced away through /finalize. */
function orphans(state: State): Observation[] {
  const isOrphan = ({ kind, metadata: { namespace, creationTimestamp } }: KubeObject): boolean =>
    kind !== 'Event' &&
    state.find('Namespace', undefined, namespace ?? '') === 'absent' &&
    state.age(creationTimestamp) >= JUST_APPLIED;
  // Only our own reading lists namespaces and their content at one moment.
  const all = state.survey ? [...state.everything()].filter(({ metadata }) => metadata.namespace) : [];
  return [...groupBy(all.filter(isOrphan), ({ metadata }) => metadata.namespace)].map(([name, objects]) =>
    observationOn(objects[0] as KubeObject, state, `Namespace ${name} not found, and holds: ${namesOf(objects)}`, {
      subject: { kind: 'Namespace', name },
      facts: { orphans: namesOf(objects) },
    }),
  );
}

export const examples: Examples = {
  match: [
    {
      input: 'error: queues.example.com "orders" could not be patched: namespaces "billing" not found',
      subjects: ['Namespace billing'],
      command: 'kubectl create namespace billing',
    },
  ],
  ignore: ['Error from server (NotFound): error when creating "app.yaml": namespaces "billing" not found'],
};
