import { holdersOf, isStuckStopping } from '../../model/cluster/deletion.js';
import { isKind, type KubeObject } from '../../model/objects/object-types.js';
import type { State } from '../../model/state.js';
import { quoted } from '../../text/shell-word.js';
import type { Condition } from '../conditions/index.js';
import { refOf } from '../objects.js';
import type { Repair } from '../plan.js';

/** That the namespaces which these objects hold are gone. One that also waits for a pod will not be. */
export function namespacesFreedOf(objects: readonly KubeObject[], state: State): Condition[] {
  const removed = new Set(objects);
  return state.all('Namespace').flatMap((namespace) => {
    const holders = holdersOf(namespace, state);
    const waitsForPod = holders.some((one) => isKind(one, 'Pod') && isStuckStopping(one, state));
    return holders.some((one) => removed.has(one)) && !waitsForPod
      ? { is: 'object-gone', object: refOf(namespace) }
      : [];
  });
}

/** A namespace is freed by the repairs of its holders, and never through /finalize. */
export const stuckNamespace: Repair = {
  ids: ['api/namespace-terminating'],
  async plan({ finding }) {
    if (finding.causedBy.length) return [];
    const name = finding.subjects[0]?.name ?? '';
    return {
      reason: {
        en: `Nothing that kubevet may remove is seen to hold ${name}. Forcing it away through /finalize would strand whatever is left in it, for the next namespace of that name to inherit.`,
        zh: `没有发现可由 kubevet 移除的对象卡住 ${name}。通过 /finalize 强制删除会把残留内容留在 etcd 里，之后同名的命名空间会继承它们。`,
      },
      wayOut: {
        en: 'Its conditions say what it waits for. If that was cured a moment ago, Kubernetes tries again within a minute.',
        zh: '它的 conditions 会说明在等待什么。如果原因刚刚消除，Kubernetes 会在一分钟内重试。',
      },
      run: `kubectl describe namespace ${quoted(name)}`,
    };
  },
};
