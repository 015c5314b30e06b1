import { isShown } from '../objects/shown.js';
import type { State } from '../state.js';

/** The kubelet and the controllers back off for minutes, so a message outlasts the lack that it speaks of. */
export function isMadeGood(message: string, namespace: string | undefined, state: State): boolean {
  const [, word, name = ''] = /\b(secret|configmap)s? "([^"]{1,253})" not found/.exec(message) ?? [];
  if (word) return typeof state.find(word === 'secret' ? 'Secret' : 'ConfigMap', namespace, name) === 'object';
  const [, quotaName, limits = ''] =
    /exceeded quota: ([^,]{1,253}), requested: .*, limited: (\S+)/.exec(message.slice(0, 2000)) ?? [];
  const quota = quotaName ? state.find('ResourceQuota', namespace, quotaName) : 'unknown';
  if (typeof quota === 'string') return quota === 'absent';
  return limits.split(',').every((limit) => {
    const [resource = '', amount] = limit.split('=');
    return isShown(quota, quota.spec?.hard?.[resource]) && quota.spec?.hard?.[resource] !== amount;
  });
}
