import type { Grant } from '../../model/objects/custom-types.js';
import { bindsAgent, keptOfGrant, unmetBy } from '../../model/rancher/agent-rights.js';
import { agentIn } from '../../model/rancher/downstream.js';
import { MACHINE, PLAN_TYPE } from '../../model/rancher/kept.js';
import { asRequestError, hasStatus, type RequestError } from '../../transport/kubernetes/api-error.js';
import { readRancherCertificates } from './rancher-certificates.js';
import { admitItem, malformedItem, type Reader, reasonOf } from './reader.js';
import { nameOf, pathOf, type Resource } from './resources.js';

const SECRETS: Resource = { kind: 'Secret', apiVersion: 'v1', plural: 'secrets', isNamespaced: true };
const RBAC = { apiVersion: 'rbac.authorization.k8s.io/v1', isNamespaced: false };
const BINDINGS: Resource = { ...RBAC, kind: 'ClusterRoleBinding', plural: 'clusterrolebindings' };
const ROLES: Resource = { ...RBAC, kind: 'ClusterRole', plural: 'clusterroles' };

/** How far each plan got is kept, and the plan is dropped. */
async function readPlans(reader: Reader): Promise<void> {
  for (const namespace of new Set(reader.state.all(MACHINE).map(({ metadata }) => metadata.namespace))) {
    const options = { namespace, fieldSelector: `type=${PLAN_TYPE}`, pageSize: 50 };
    const error = await reader.each(SECRETS, options, (objects) => reader.addObjects(objects));
    if (error) await reader.skip(`plan secrets -n ${namespace}`, reasonOf(error));
  }
}

/** Nearly always the import's own binding is there and enough. Only otherwise are all of them read. */
async function readAgentRights(reader: Reader): Promise<void> {
  const read = async (resource: Resource, name = ''): Promise<Grant | RequestError> => {
    const answer = await reader.client.json({ path: pathOf(resource, undefined, name) }).catch(asRequestError);
    return answer instanceof Error ? (answer as RequestError) : (admitItem(answer, resource) ?? malformedItem());
  };
  const binding = await read(BINDINGS, 'cattle-admin-binding');
  if (binding instanceof Error && !hasStatus(binding, 404, 403))
    return reader.skip(nameOf(BINDINGS), reasonOf(binding));
  const role = !(binding instanceof Error) && bindsAgent(binding) && (await read(ROLES, binding.roleRef?.name));
  if (role && !(role instanceof Error) && !unmetBy([role]).length) return;
  for (const resource of [BINDINGS, ROLES]) {
    // In one piece: watch takes a paged list of a kind that it does not mirror for a search, and may answer "none".
    const error = await reader.each(resource, { pageSize: 0 }, (all) => reader.addObjects(all.map(keptOfGrant)));
    if (error) return reader.skip(nameOf(resource), reasonOf(error));
    await reader.add({ type: 'listed', kind: resource.kind });
  }
}

/** What only a management cluster, or only a downstream one, is asked for. */
export async function readRanchers(reader: Reader): Promise<void> {
  await readPlans(reader);
  await readRancherCertificates(reader);
  if (agentIn(reader.state)) await readAgentRights(reader);
}
