import { CATTLE_SYSTEM } from '../../model/rancher/downstream.js';
import type { State } from '../../model/state.js';
import { quoted } from '../../text/shell-word.js';
import { type Backend, mayReturn } from '../conditions/backend-gone.js';
import type { Condition } from '../conditions/index.js';
import { rancherRemains } from '../conditions/rancher-gone.js';
import type { Refusal } from '../plan.js';

/** Why what calls this Service must stay, if it must. */
export function refusalFor(backend: Backend, state: State): Refusal | undefined {
  const reason = mayReturn(backend, state);
  if (!reason) return backend.namespace === CATTLE_SYSTEM ? rancherRemains(state) : undefined;
  return {
    reason,
    wayOut: {
      en: 'Bring its pods and Service back. If the product was removed for good, finish uninstalling it, or delete its namespace and run kubevet fix again.',
      zh: '请恢复它的 Pod 和 Service。如果该组件已永久移除，请把它卸载干净，或删除其命名空间后再运行 kubevet fix。',
    },
    run: `kubectl -n ${quoted(backend.namespace)} get services,pods`,
  };
}

/** The same tests, to be made again on a second reading. */
export const guardsFor = ({ namespace, name }: Backend): Condition[] => [
  { is: 'backend-gone', namespace, name },
  ...(namespace === CATTLE_SYSTEM ? [{ is: 'rancher-gone' } as const] : []),
];
