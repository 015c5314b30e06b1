import { present } from '../lookup.js';
import type { ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';

export const CATTLE_SYSTEM = 'cattle-system';
export const IMPERSONATION = 'cattle-impersonation-system';
export const AGENT = 'cattle-cluster-agent';

/** The agent's Deployment, unless it is on its way out. */
export function agentIn(state: State): ObjectOf<'Deployment'> | undefined {
  const agent = present(state.find('Deployment', CATTLE_SYSTEM, AGENT));
  const home = present(state.find('Namespace', undefined, CATTLE_SYSTEM));
  return agent?.metadata.deletionTimestamp || home?.metadata.deletionTimestamp ? undefined : agent;
}
