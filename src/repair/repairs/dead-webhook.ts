import type { ValidatingWebhook } from 'kubernetes-types/admissionregistration/v1.js';
import { deadWebhooks } from '../../model/cluster/extensions.js';
import type { KubeObject } from '../../model/objects/object-types.js';
import type { Backend } from '../conditions/backend-gone.js';
import { labelOf, readObject, refOf, seenAs, type WholeObject } from '../objects.js';
import type { Offer, Repair, Situation } from '../plan.js';
import type { Step } from '../steps/index.js';
import { guardsFor, refusalFor } from './backend.js';
import { namespacesFreedOf } from './stuck-namespace.js';

const isAt = (service: Backend | undefined, { namespace, name }: Backend): boolean =>
  service?.namespace === namespace && service.name === name;

/** A configuration may hold other products' webhooks, and then it stays. */
function stepFor(configuration: WholeObject, backend: Backend): Step | [] {
  const all = (configuration.webhooks ?? []) as ValidatingWebhook[];
  const kept = all.filter(({ clientConfig }) => !isAt(clientConfig.service, backend));
  if (kept.length === all.length) return [];
  const object = seenAs(configuration);
  const diff = all.map((one) => `${kept.includes(one) ? ' ' : '-'}webhook ${one.name}`).join('\n');
  const requires = guardsFor(backend);
  if (!kept.length) return { kind: 'delete-object', object, diff, requires };
  const text = {
    en: `Take the dead webhooks out of ${labelOf(object)}, and keep the others`,
    zh: `从 ${labelOf(object)} 中去掉失效的 webhook，其余保留`,
  };
  return { kind: 'patch-object', object, fields: [{ path: ['webhooks'], value: kept }], text, diff, requires };
}

async function offerFor(backend: Backend, { state, site }: Situation): Promise<Offer | []> {
  const dead = deadWebhooks(state).filter(({ service, isBlocking }) => isBlocking && isAt(service, backend));
  const configurations: KubeObject[] = [...new Set(dead.map(({ configuration }) => configuration))];
  const expects = namespacesFreedOf(configurations, state);
  const refusal = refusalFor(backend, state);
  if (refusal) return { ...refusal, blocks: expects };
  const whole = await Promise.all(configurations.map((one) => readObject(refOf(one), site)));
  const steps = whole.flatMap((one) => (one ? stepFor(one, backend) : []));
  if (!steps.length) return [];
  const label = `${backend.namespace}/${backend.name}`;
  return {
    summary: {
      en: `Remove the webhooks that call ${label}. That Service is gone, and so is its namespace, or it is being deleted. Until then they refuse every request that they cover.`,
      zh: `移除调用 ${label} 的 webhook。该 Service 已不存在，所在命名空间也已删除或正在删除；不移除的话，它们会拒绝所覆盖的全部请求。`,
    },
    steps,
    interrupts: [],
    notes: [
      {
        en: 'Those requests then pass without these checks, and deletions that they held go on. Undo does not bring back what is deleted.',
        zh: '之后这些请求不再经过上述检查，被它们卡住的删除会继续进行。撤销操作不能恢复已删除的内容。',
      },
    ],
    expects,
  };
}

export const deadWebhook: Repair = {
  ids: ['api/webhook-unavailable', 'rancher/webhook-unavailable'],
  async plan(situation) {
    const backends = situation.finding.subjects.flatMap(({ kind, namespace, name }) =>
      kind === 'Service' && namespace ? { namespace, name } : [],
    );
    return (await Promise.all(backends.map((backend) => offerFor(backend, situation)))).flat();
  },
};
