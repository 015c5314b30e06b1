import { isInClosingNamespace } from '../../model/cluster/deletion.js';
import { deadWebhooks, unavailableApis } from '../../model/cluster/extensions.js';
import { podsLabelled } from '../../model/cluster/selectors.js';
import { isBroken, isHeadless, podsBehind, type Service, serviceHealth } from '../../model/cluster/services.js';
import { labelsText } from '../../model/cluster/wording.js';
import { WEBHOOKS } from '../../model/needs.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/service-without-endpoints',
  kind: 'cause',
  messages: [
    { match: 'no endpoints available for service {service}', without: ['webhook'] },
    'Service {namespace}/{service} does not have any active Endpoint',
    '<subset|endpoints> not found for {namespace}/{service}',
    'Skipping service: no endpoints found',
    { match: 'Endpoints: none', near: ['TargetPort:'] },
    { match: 'does not have any active Endpoint', weak: true },
  ],
  details: ['serviceName={service}'],
  settles: true,
  incidental: true,
  subjects: [{ kind: 'Service', name: 'service', namespace: 'namespace' }],
  likelyCauses: ['workload/crash-loop', 'workload/probe-failing', 'image/pull-failed'],
  needs: [...WEBHOOKS, 'APIService', 'Namespace'],
  inspect: servicesWithoutEndpoints,
  observes: ['why', 'selector', 'port', 'label'],
  perOwner: true,
  explains: {
    dependency: [
      'workload/crash-loop',
      'workload/probe-failing',
      'workload/job-failed',
      'dns/host-not-found',
      'api/webhook-unavailable',
      'rancher/webhook-unavailable',
      'api/aggregated-api-unavailable',
    ],
    pod: ['workload/init-container-blocked'],
  },
  title: { en: 'Service[[ {service}]] has no ready pod behind it', zh: 'Service[[ {service}]] 后面没有就绪的 Pod' },
  explanation: [
    {
      en: 'Its selector[[, {selector},]] fits no pod and no workload of the namespace, so clients are refused or get 503.[[ There are pods that fit but for one label, which is {label}.]] If the workload was removed, this Service was left behind.',
      zh: '它的选择器[[ {selector} ]]匹配不到该命名空间里的任何 Pod 或工作负载，客户端会被拒绝连接或收到 503。[[有些 Pod 只差一个标签就能匹配，它们的标签是 {label}。]]如果工作负载已经删除，那这个 Service 就是残留。',
      when: 'why=unmatched',
    },
    {
      en: 'Its pods are ready, but none has a port named {port}, which is its targetPort, so it sends traffic nowhere. Give the port that name in the pod template, or target its number.',
      zh: '它的 Pod 已就绪，但没有一个端口叫 {port}（即它的 targetPort），流量无处可去。请在 Pod 模板里给端口加上这个名字，或把 targetPort 改成端口号。',
      when: 'port',
    },
    {
      en: 'Its selector fits, but those pods are not ready or were never made, so clients are refused or get 503.',
      zh: '选择器没有问题，但对应的 Pod 没就绪或没创建出来，客户端会被拒绝连接或收到 503。',
      when: 'why=unready',
    },
    {
      en: 'A Service sends traffic only to ready pods of its own namespace that carry every label of its selector. There is none, so clients are refused or get 503. Either the pods are not ready, or the selector or a named targetPort does not match them.',
      zh: 'Service 只会把流量转发给同一命名空间内、带有 selector 全部标签且已就绪的 Pod。现在一个都没有，客户端会被拒绝或收到 503。要么 Pod 未就绪，要么 selector 或具名的 targetPort 与 Pod 对不上。',
      when: '!why',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: "Compare the selector with the pods' labels, and see whether those pods are ready.",
        zh: '对比 selector 与 Pod 的标签，并查看这些 Pod 是否就绪。',
      },
      run: 'kubectl -n {namespace} get services -o wide\nkubectl -n {namespace} get pods --show-labels',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: "If matching pods are not ready, fix them. If none matches, correct the Service's selector: it must fit the labels of the pod template, not those of the Deployment.",
        zh: '如果匹配的 Pod 未就绪，先修复 Pod。如果没有 Pod 匹配，改正 Service 的 selector：它对应的是 Pod 模板的标签，而不是 Deployment 自身的标签。',
      },
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/registry/core/service/storage/storage.go',
    'https://github.com/kubernetes/ingress-nginx/blob/main/internal/ingress/controller/controller.go',
  ],
});

/** A pod's labels that fit all of the selector but one, which is then the mistake. */
function nearMiss({ metadata, spec }: Service, state: State): string | undefined {
  const selector = Object.entries(spec?.selector ?? {});
  for (const [i, [key]] of selector.length > 1 ? selector.entries() : []) {
    const [pod] = podsLabelled(metadata.namespace, Object.fromEntries(selector.toSpliced(i, 1)), state);
    const value = pod?.metadata.labels?.[key];
    if (value) return `${key}=${value}`;
  }
  return undefined;
}

/** That these have no pods at all is said by the finding about the webhook or the API, with what to do about it. */
const servicesOfExtensions = (state: State): Set<string> =>
  new Set(
    [
      ...deadWebhooks(state).map(({ service }) => service),
      ...unavailableApis(state).map(({ spec }) => spec?.service),
    ].map((service) => `${service?.namespace}/${service?.name}`),
  );

function* servicesWithoutEndpoints(state: State): Generator<Observation> {
  for (const service of state.all('Service')) {
    const why = serviceHealth(service, state);
    // Monitoring charts make headless Services for components that may not be there.
    if (!isBroken(why) || (/unmatched|empty/.test(why) && isHeadless(service)) || isInClosingNamespace(service, state))
      continue;
    if (
      why === 'unmatched' &&
      state.derive(servicesOfExtensions).has(`${service.metadata.namespace}/${service.metadata.name}`)
    )
      continue;
    const selector = labelsText(service.spec?.selector);
    const port = why === 'portless' ? service.spec?.ports?.map(({ targetPort }) => targetPort).join(', ') : undefined;
    const pods = `${why === 'unready' ? '0 ready of ' : ''}${podsBehind(service, state).length}`;
    const counted = why === 'empty' || !state.isListed('Pod', service.metadata.namespace) ? '' : ` (pods: ${pods})`;
    const text = `Selector: ${selector}${counted}${port ? ` TargetPort: ${port}` : ''} Endpoints: <none>`;
    const label = why === 'unmatched' ? nearMiss(service, state) : undefined;
    yield observationOn(service, state, text, {
      facts: { service: service.metadata.name, why: why === 'empty' ? undefined : why, selector, port, label },
    });
  }
}

export const examples: Examples = {
  match: [
    {
      input: 'W0302 08:15:11.204518 7 controller.go:1214] Service "shop/cart" does not have any active Endpoint.',
      facts: { service: 'cart' },
      command: 'kubectl -n shop get pods --show-labels',
      subjects: ['Service shop/cart'],
    },
    {
      input: 'Error from server (ServiceUnavailable): no endpoints available for service "cart"',
      facts: { service: 'cart' },
    },
  ],
  ignore: ['Endpoints:         10.42.0.7:8080'],
};
