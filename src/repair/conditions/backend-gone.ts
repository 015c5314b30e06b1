import { setTimeout as pause } from 'node:timers/promises';
import type { State } from '../../model/state.js';
import type { Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { readLists } from '../objects.js';
import type { ConditionKind } from './kind.js';

/** The Service behind a webhook or an APIService. */
export interface Backend {
  namespace: string;
  name: string;
}

export interface BackendGone extends Backend {
  is: 'backend-gone';
}

/** The diagnosis is the first reading. The second is one only if some time lies between them. */
const BETWEEN_READINGS = 2 * SECOND;

/** Why the backend may yet come back. A Service alone is also absent for a moment of a reinstall. */
export function mayReturn({ namespace, name }: Backend, state: State): Reason | undefined {
  const [service, home] = [state.find('Service', namespace, name), state.find('Namespace', undefined, namespace)];
  const label = `Service ${namespace}/${name}`;
  if (service === 'unknown' || home === 'unknown')
    return {
      en: `${label} or its namespace could not be read, so it is not known to be gone.`,
      zh: `无法读取 ${label} 或其命名空间，不能确定它已不存在。`,
    };
  if (service !== 'absent')
    return {
      en: `${label} exists, so its pods may only be down for now.`,
      zh: `${label} 仍然存在，它的 Pod 可能只是暂时不可用。`,
    };
  if (home === 'absent' || home.metadata.deletionTimestamp) return undefined;
  return {
    en: `${label} is missing, but its namespace is in use, so it may be in the middle of an install or upgrade.`,
    zh: `${label} 不存在，但其命名空间仍在使用，可能正处于安装或升级过程中。`,
  };
}

export const backendGone: ConditionKind<BackendGone> = {
  name: 'backend-gone',
  describe: ({ namespace, name }) => ({
    en: `Service ${namespace}/${name} is gone for good`,
    zh: `Service ${namespace}/${name} 已彻底移除`,
  }),
  async obstacle(backend, site) {
    await pause(Math.max(0, site.diagnosedAt + BETWEEN_READINGS - Date.now()));
    const lists = [{ kind: 'Service', namespace: backend.namespace }, { kind: 'Namespace' }];
    return mayReturn(backend, await readLists(lists, site));
  },
};
