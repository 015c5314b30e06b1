import { unavailableApis } from '../../model/cluster/extensions.js';
import type { ObjectOf } from '../../model/objects/object-types.js';
import { readObject, refOf, seenAs } from '../objects.js';
import type { Repair } from '../plan.js';
import { guardsFor, refusalFor } from './backend.js';
import { namespacesFreedOf } from './stuck-namespace.js';

export const deadApi: Repair = {
  ids: ['api/aggregated-api-unavailable'],
  async plan({ finding, state, site }) {
    const api = unavailableApis(state).find(({ metadata }) =>
      finding.subjects.some(({ name }) => name === metadata.name),
    );
    const whole = api && (await readObject(refOf(api), site));
    const { group, version, service } = (whole as ObjectOf<'APIService'> | undefined)?.spec ?? {};
    if (!api || !whole || !service?.name || !service.namespace) return [];
    const backend = { namespace: service.namespace, name: service.name };
    const expects = namespacesFreedOf([api], state);
    const refusal = refusalFor(backend, state);
    if (refusal) return { ...refusal, blocks: expects };
    const [served, label] = [`${group}/${version}`, `${backend.namespace}/${backend.name}`];
    return {
      summary: {
        en: `Unregister ${served}. Its Service ${label} is gone, and so is that namespace, or it is being deleted. No namespace can finish deleting while an API does not answer.`,
        zh: `注销 ${served}。它的 Service ${label} 已不存在，所在命名空间也已删除或正在删除。只要有一个 API 不响应，任何命名空间都无法完成删除。`,
      },
      steps: [{ kind: 'delete-object', object: seenAs(whole), requires: guardsFor(backend) }],
      interrupts: [],
      notes: [
        {
          en: `Every namespace that is being deleted then goes, without cleaning up anything that ${served} stored for it. Undo does not bring a namespace back.`,
          zh: `之后所有正在删除的命名空间都会消失，${served} 为它们保存的对象不会被清理。撤销操作不能恢复命名空间。`,
        },
      ],
      expects,
    };
  },
};
