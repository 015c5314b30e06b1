import { defineRule, type Examples } from '../rule.js';
import { schedulerReason } from '../scheduler-reasons.js';

export default defineRule({
  id: 'scheduling/selector-mismatch',
  kind: 'cause',
  messages: [
    // A node that is down was never asked, though it is probably the one meant.
    ...schedulerReason('scheduling/selector-mismatch', {
      match:
        "didn't match <Pod's node affinity|node selector|scheduler-enforced node affinity|the requested node name>",
      without: ['taint {node.kubernetes.io/<not-ready|unreachable|disk-pressure|memory-pressure|pid-pressure>'],
    }),
    ...schedulerReason('scheduling/selector-mismatch', {
      match: '<MatchNodeSelector ({_:int})|{_:int} MatchNodeSelector>',
    }),
    'Predicate <NodeAffinity|MatchNodeSelector> failed',
    { match: 'fit failure on node ({_}): MatchNodeSelector', weak: true },
    { match: "didn't satisfy plugin(s) [NodeAffinity]", weak: true },
    { match: '{_:int}/{_:int} NodeAffinity', in: ['row'] },
  ],
  explains: {
    dependency: ['network/service-without-endpoints'],
    pod: ['workload/rollout-stalled', 'scheduling/pod-pending'],
  },
  perOwner: true,
  title: { en: 'No node has the labels that {pod|the pod} asks for', zh: '没有节点满足 {pod|Pod} 的节点选择条件' },
  explanation: [
    {
      en: 'Its nodeSelector or required node affinity matches none of the nodes that would take it. A label is missing or misspelt, or went with a node that was replaced. If the message also names a taint or a cordon, the right node may be among those.',
      zh: '它的 nodeSelector 或硬性节点亲和性与所有可调度的节点都不匹配：标签没打、拼错了，或者随旧节点一起被换掉了。如果报错里还提到污点或 cordon，目标节点也可能正是那几个。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: "Compare its nodeSelector and nodeAffinity with the nodes' labels.",
        zh: '对比它的 nodeSelector、nodeAffinity 和各节点的标签。',
      },
      run: 'kubectl get pod {pod} -n {namespace} -o yaml\nkubectl get nodes --show-labels',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Correct the selector in the workload, or label a node that really fits.',
        zh: '修正工作负载里的选择条件，或给确实符合要求的节点打上标签。',
      },
      run: 'kubectl label node {NODE} {KEY}={VALUE}',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/scheduler/framework/plugins/nodeaffinity/node_affinity.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        "shop 30s Warning FailedScheduling pod/cart-0 0/3 nodes are available: 2 node(s) didn't match Pod's node affinity/selector, 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }.",
      subjects: ['Pod shop/cart-0'],
      command: 'kubectl get pod cart-0 -n shop',
    },
  ],
  ignore: [
    "0/3 nodes are available: 1 node(s) had volume node affinity conflict, 2 node(s) didn't match Pod's node affinity/selector.",
  ],
};
