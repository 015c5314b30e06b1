import { conditionOf, type KubeObject } from '../object-types.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

export const isCleaningUp = (job: KubeObject): boolean =>
  job.metadata.namespace === 'default' &&
  job.metadata.name.startsWith('cattle-cleanup-') &&
  !['Complete', 'Failed'].some((type) => conditionOf(job, type)?.status === 'True');

export function* runningCleanups(state: State): Generator<Sign> {
  for (const job of state.all('Job').filter(isCleaningUp))
    yield signOn(job, state, `Job default/${job.metadata.name} has not ended`, { facts: { job: job.metadata.name } });
}

/** Quotas that leave no room for another user's account or token. Only a new user meets them. */
export function* fullImpersonationQuotas(state: State): Generator<Sign> {
  for (const quota of state.all('ResourceQuota')) {
    const { name, namespace } = quota.metadata;
    for (const resource of namespace === 'cattle-impersonation-system'
      ? ['secrets', 'count/secrets', 'count/serviceaccounts']
      : []) {
      const [used, hard] = [quota.status?.used?.[resource], quota.status?.hard?.[resource]];
      if (Number(used) >= Number(hard))
        yield signOn(quota as KubeObject, state, `${name}: ${resource}: ${used}/${hard}`, {
          facts: { quota: name },
          confidence: 'likely',
        });
    }
  }
}
