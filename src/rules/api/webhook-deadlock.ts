import { eventsOf } from '../../model/cluster/events.js';
import { webhookConfigurationsIn } from '../../model/cluster/extensions.js';
import { keyFor, partsOf } from '../../model/cluster/owners.js';
import type { Workload } from '../../model/cluster/selectors.js';
import { ownersBehind, serviceHealth } from '../../model/cluster/services.js';
import { findStalled } from '../../model/cluster/stalled.js';
import { refusalOf, replicasOf } from '../../model/cluster/workloads.js';
import { present } from '../../model/lookup.js';
import { WEBHOOKS } from '../../model/needs.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';
import { saveThen } from '../shell.js';

export default defineRule({
  id: 'api/webhook-deadlock',
  kind: 'cause',
  messages: [],
  explains: {
    dependency: ['network/service-without-endpoints', 'workload/rollout-stalled'],
    cluster: ['api/webhook-unavailable'],
  },
  needs: [...WEBHOOKS, 'Namespace'],
  inspect: deadlockedWorkloads,
  observes: ['webhook', 'service', 'configuration', 'workload'],
  identity: ['webhook'],
  title: {
    en: 'The webhook[[ {webhook}]] blocks the pods that would serve it',
    zh: 'webhook [[{webhook} ]]拦住了为它自己提供服务的 Pod',
  },
  explanation: [
    {
      en: 'It must approve each new pod, and refuses them all while its Service[[ {service}]] has none ready. That includes the pods of {workload|its own workload}, which stand behind that Service. This does not end by itself.',
      zh: '每个新 Pod 都要经它批准，而它的 Service [[{service} ]]没有就绪的 Pod 时，所有请求都会被拒绝，其中也包括该 Service 背后的 {workload|工作负载} 的 Pod。这种死锁不会自行解除。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'See which namespaces it covers.', zh: '查看它覆盖哪些命名空间。' },
      run: 'kubectl get {configuration|validatingwebhookconfigurations,mutatingwebhookconfigurations} -o yaml',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Exempt its own namespace: add to the namespaceSelector of the webhook the expression kubernetes.io/metadata.name NotIn ({namespace|its namespace}). Pods there are then no longer checked. The configuration is saved first.',
        zh: '把它自己的命名空间排除在外：在该 webhook 的 namespaceSelector 里加上表达式 kubernetes.io/metadata.name NotIn ({namespace|它的命名空间})。之后该命名空间的 Pod 不再受检查。命令会先保存配置。',
      },
      run: saveThen('edit', '{configuration}', 'webhook'),
    },
    {
      where: 'cluster',
      why: {
        en: 'Its controller may wait for many minutes before it tries again. This makes it try now.',
        zh: '控制器可能要过很多分钟才会重试。这条命令让它立即重试。',
      },
      run: 'kubectl rollout restart {workload} -n {namespace}',
    },
  ],
  references: [
    'https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/#avoiding-deadlocks-in-self-hosted-webhooks',
  ],
});

const FAILED_CALL = /failed calling webhook "([^"]+)".{0,80}?https:\/\/([a-z0-9-]+)\.([a-z0-9-]+)\.svc/;

/** A Deployment's description shows that it was refused, and only its ReplicaSet's shows why. */
function refusalsOf(workload: Workload, state: State): string[] {
  const refusal = refusalOf(workload, state);
  if (refusal !== '') return refusal ? [refusal] : [];
  return partsOf(workload, state).flatMap((part) => eventsOf(part, state)[0]?.message ?? []);
}

function* deadlockedWorkloads(state: State): Generator<Observation> {
  for (const workload of state.derive(findStalled)) {
    const call = refusalsOf(workload, state).flatMap((one) => FAILED_CALL.exec(one) ?? []);
    const [, webhook, name = '', namespace] = call;
    const service = present(state.find('Service', namespace, name));
    if (!service || replicasOf(workload).made || serviceHealth(service, state) === 'serving') continue;
    if (!ownersBehind(service, state).includes(workload)) continue;
    const configuration = webhookConfigurationsIn(state).find(({ webhooks }) =>
      webhooks?.some((one) => one.name === webhook),
    );
    const text = `FailedCreate: failed calling webhook "${webhook}"; Service ${namespace}/${name} selects ${keyFor(workload)}`;
    yield observationOn(workload, state, text, {
      facts: {
        webhook,
        service: name,
        workload: `${workload.kind.toLowerCase()}/${workload.metadata.name}`,
        configuration: configuration && `${configuration.kind.toLowerCase()}/${configuration.metadata.name}`,
      },
    });
  }
}

export const examples: Examples = { match: [], ignore: [] };
