import { isStuck } from '../cluster/deletion.js';
import { present } from '../lookup.js';
import type { KubeObject } from '../objects/object-types.js';
import { deniedToAgent } from '../rancher/agent-rights.js';
import { type CleanupProgress, cleanupProgress, cleanupsIn } from '../rancher/cleanup.js';
import { agentIn, IMPERSONATION } from '../rancher/downstream.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

const CLEANUP_TEXTS: Record<CleanupProgress, string> = {
  working: 'has not ended',
  stuck: 'has not ended, and is not getting on',
  overdue: 'has not ended, and is taking longer than usual',
  overtaken: 'has not ended, and is older than the agent',
};

export const runningCleanups = (state: State): Sign[] =>
  cleanupsIn(state).map((job) => {
    const [{ name }, standing] = [job.metadata, cleanupProgress(job, state)];
    return signOn(job, state, `Job default/${name} ${CLEANUP_TEXTS[standing]}`, { facts: { job: name, standing } });
  });

/** Quotas that leave no room for another user's account or token. */
function* fullQuotas(state: State): Generator<Sign> {
  for (const quota of state.all('ResourceQuota').filter(({ metadata }) => metadata.namespace === IMPERSONATION)) {
    const { name } = quota.metadata;
    for (const resource of ['secrets', 'count/secrets', 'count/serviceaccounts']) {
      const [used, hard] = [quota.status?.used?.[resource], quota.status?.hard?.[resource]];
      if (Number(used) >= Number(hard))
        yield signOn(quota as KubeObject, state, `${name}: ${resource}: ${used}/${hard}`, {
          facts: { obstacle: 'quota', quota: name },
          // Only a new user meets it.
          confidence: 'likely',
        });
    }
  }
}

/** What keeps Rancher from making a user's account: termination, a quota, or RBAC. */
export function* impersonationObstacles(state: State): Generator<Sign> {
  const agent = agentIn(state);
  const namespace = present(state.find('Namespace', undefined, IMPERSONATION));
  if (!namespace?.metadata.deletionTimestamp) yield* fullQuotas(state);
  else if (agent && isStuck(namespace, state))
    yield signOn(namespace, state, `Namespace ${IMPERSONATION} is Terminating`, { facts: { obstacle: 'termination' } });
  const denied = deniedToAgent(state).join(', ');
  if (agent && denied)
    yield signOn(agent, state, `no ClusterRoleBinding lets ServiceAccount cattle-system/cattle create ${denied}`, {
      facts: { obstacle: 'rbac', denied },
      // Another authorizer may allow it, and Rancher has another account in a cluster that a cloud hosts.
      confidence: 'likely',
    });
}
