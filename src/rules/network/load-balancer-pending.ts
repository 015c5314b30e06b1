import { eventsOf } from '../../model/cluster/events.js';
import { isManifest, isShown } from '../../model/objects/shown.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { MINUTE, SECOND } from '../../text/time.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/load-balancer-pending',
  kind: 'cause',
  messages: [
    '{service} LoadBalancer {_} pending',
    'Failed to allocate IP for {namespace}/{service}:',
    { match: 'no available IPs', with: ['IP allocation failed', 'AllocationFailed', 'allocateIPs'] },
    'SyncLoadBalancerFailed',
    'Error syncing load balancer',
    'Error creating load balancer (will retry)',
    'failed to ensure load balancer',
  ],
  settles: true,
  incidental: true,
  recovery: ['Ensured load balancer'],
  subjects: [{ kind: 'Service', name: 'service', namespace: 'namespace' }],
  needs: ['Event', 'Service'],
  inspect: pendingLoadBalancers,
  title: {
    en: 'LoadBalancer Service[[ {service}]] gets no external address',
    zh: 'LoadBalancer 类型的 Service[[ {service}]] 没有分配到外部地址',
  },
  explanation: [
    {
      en: "Kubernetes has no load balancer of its own. A cloud controller, MetalLB, kube-vip or K3s's ServiceLB must supply the address; kubeadm and RKE2 run none by default. If you have one, its pool is empty, it lacks a permission or quota, or on K3s the port is taken on every node.",
      zh: 'Kubernetes 本身不提供负载均衡器，地址要由云控制器、MetalLB、kube-vip 或 K3s 的 ServiceLB 来分配；kubeadm 和 RKE2 默认都没有。如果已经装了，则可能是地址池为空、权限或配额不足；在 K3s 上也可能是所有节点的该端口都被占用。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: 'No events at all means that nothing is trying to give it an address.',
        zh: '如果一条事件都没有，说明没有任何组件在为它分配地址。',
      },
      run: 'kubectl get events -A --field-selector involvedObject.kind=Service,involvedObject.name={service}',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Fix what the events name, or install a provider. MetalLB needs an IPAddressPool of free addresses and an advertisement for it. Meanwhile the Service answers on its node port.',
        zh: '按事件提示修复，或安装一个负载均衡实现。MetalLB 需要一个由空闲地址组成的 IPAddressPool 及对应的 Advertisement。在此之前可以先通过 NodePort 访问。',
      },
    },
  ],
  references: [
    'https://github.com/metallb/metallb/blob/main/controller/service.go',
    'https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/cloud-provider/controllers/service/controller.go',
  ],
});

/** A cloud takes minutes to build a load balancer, but says within seconds that it has begun. */
const LOAD_BALANCER = { begun: 30 * SECOND, built: 5 * MINUTE };

function* pendingLoadBalancers(state: State): Generator<Observation> {
  for (const service of state.all('Service')) {
    const { metadata, spec, status } = service;
    if (spec?.type !== 'LoadBalancer' || status?.loadBalancer?.ingress?.length || spec.externalIPs?.length) continue;
    if (isManifest(service) || !status || !isShown(service, status?.loadBalancer)) continue;
    const isRow = service.printed && !service.printed.isDescribed;
    const hasBegun = isRow || metadata.finalizers?.length || eventsOf(service, state).length;
    const patience = hasBegun ? LOAD_BALANCER.built : LOAD_BALANCER.begun;
    if (metadata.deletionTimestamp || state.age(metadata.creationTimestamp) < patience) continue;
    yield observationOn(service, state, 'Type: LoadBalancer External IP: <pending>', {
      facts: { service: metadata.name },
    });
  }
}

export const examples: Examples = {
  match: [
    {
      input: 'cart   LoadBalancer   10.96.14.2   <pending>   80:31080/TCP   41m',
      facts: { service: 'cart' },
      command: 'involvedObject.name=cart',
    },
    {
      input: 'Warning AllocationFailed 2m metallb-controller Failed to allocate IP for "shop/cart": no available IPs',
      subjects: ['Service shop/cart'],
    },
  ],
  ignore: ['cart   LoadBalancer   10.96.14.2   203.0.113.9   80:31080/TCP   41m'],
};
