import { surveyedPods } from '../../model/cluster/failing-pods.js';
import { controllerOf } from '../../model/cluster/owners.js';
import { isFailing, isNodeDown } from '../../model/cluster/pod-health.js';
import { POD_HEALTH } from '../../model/needs.js';
import { conditionOf, conditionText } from '../../model/objects/object-types.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'workload/pod-not-ready',
  kind: 'symptom',
  messages: [
    { match: '{_:int}/{_:int} NodeLost', in: ['row'] },
    { match: 'which was running pod {pod} is unresponsive', facts: { stranded: 'yes' } },
  ],
  needs: POD_HEALTH,
  inspect: unreadyPods,
  incidental: true,
  identity: ['stranded'],
  explains: { dependency: ['workload/rollout-stalled', 'network/service-without-endpoints'] },
  likelyCauses: [
    'node/not-ready',
    'node/kubelet-not-running',
    'runtime/socket-unreachable',
    'node/memory-pressure',
    'node/disk-full',
  ],
  title: {
    en: '{pod|A pod} is not ready, through no fault of its containers',
    zh: 'Pod [[{pod} ]]没有就绪，问题不在它的容器',
  },
  explanation: [
    {
      en: 'Its node[[, {node},]] has stopped reporting, so the pod is out of its Services whether or not it still runs. After five minutes it is deleted, and its controller, if it has one, makes another.',
      zh: '它所在的节点[[ {node} ]]已停止上报状态，不管这个 Pod 是否还在运行，都已从 Service 中摘除。五分钟后它会被删除，有控制器的话会再建一个。',
      when: 'stranded',
    },
    {
      en: 'A readiness gate, such as a load balancer sets, may be unmet; or the kubelet has refused or stopped the pod as a whole.',
      zh: '可能是某个就绪门控（如负载均衡控制器设置的）没有满足，也可能是 kubelet 拒绝或终止了整个 Pod。',
      when: '!stranded',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: "The node's conditions say whether its kubelet works.",
        zh: '从节点的状况可以看出 kubelet 是否正常。',
      },
      run: 'kubectl describe node {node}',
    },
    {
      where: 'cluster',
      why: { en: "The pod's conditions and status name what it waits for.", zh: 'Pod 的状况和状态会说明它在等什么。' },
      run: 'kubectl describe pod {pod} -n {namespace}',
    },
  ],
  references: ['https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/util/node/controller_utils.go'],
});

function* unreadyPods(state: State): Generator<Observation> {
  for (const pod of surveyedPods(state).filter((one) => one.spec?.nodeName && isFailing(one, state))) {
    const { phase, reason, message } = pod.status ?? {};
    const ready = conditionOf(pod, 'Ready');
    const text =
      phase === 'Failed'
        ? ['Status: Failed', reason, message].filter(Boolean).join(' ')
        : ready && conditionText(ready);
    if (phase !== 'Failed' && isNodeDown(pod.spec?.nodeName, state))
      yield observationOn(pod, state, `Node: ${pod.spec?.nodeName} (Ready Unknown)`, { facts: { stranded: 'yes' } });
    else if (text && phase !== 'Pending' && controllerOf(pod)?.kind !== 'Job')
      yield observationOn(pod, state, text, { lastResort: true });
  }
}

export const examples: Examples = {
  match: [
    {
      input: 'Message: Node worker-2 which was running pod cart-0 is unresponsive',
      facts: { pod: 'cart-0' },
      command: 'kubectl describe pod cart-0',
    },
  ],
  ignore: ['cart-0   1/1   Running   0   4h'],
  followUp: {
    output: 'MemoryPressure   True    KubeletHasInsufficientMemory   kubelet has insufficient memory available',
    finds: 'node/memory-pressure',
  },
};
