import type { Grant } from '../objects/custom-types.js';
import type { KubeObject } from '../objects/object-types.js';
import type { State } from '../state.js';

const RBAC = 'rbac.authorization.k8s.io';
/** What Rancher creates for each user, as cattle (pkg/impersonation/impersonation.go). */
const NEEDS = [
  [RBAC, 'clusterroles'],
  [RBAC, 'clusterrolebindings'],
  ['', 'serviceaccounts'],
  ['', 'secrets'],
] as const;
const NAMES = [
  'system:serviceaccount:cattle-system:cattle',
  'system:serviceaccounts:cattle-system',
  'system:serviceaccounts',
  'system:authenticated',
];

const agentsAmong = ({ subjects }: Grant): NonNullable<Grant['subjects']> =>
  (subjects ?? []).filter(({ kind, name = '', namespace }) =>
    NAMES.includes(kind === 'ServiceAccount' ? `system:serviceaccount:${namespace}:${name}` : name),
  );

const covers = (list: string[] | undefined, wanted: string): boolean =>
  !!list?.some((one) => one === '*' || one === wanted);

const rulesFor = ({ rules }: Grant, [group, resource]: (typeof NEEDS)[number]): NonNullable<Grant['rules']> =>
  (rules ?? []).filter(
    (rule) =>
      covers(rule.verbs, 'create') &&
      covers(rule.apiGroups, group) &&
      covers(rule.resources, resource) &&
      !rule.resourceNames?.length,
  );

/** Only what bears on the ServiceAccount cattle, so that a bundle names no other user. */
export function keptOfGrant(grant: Grant): Grant {
  const { apiVersion, kind, metadata, roleRef } = grant;
  const [subjects, rules] = [agentsAmong(grant), [...new Set(NEEDS.flatMap((need) => rulesFor(grant, need)))]];
  return { apiVersion, kind, metadata, ...(subjects.length && { subjects, roleRef }), ...(rules.length && { rules }) };
}

/** What these roles do not let their holder create. */
export const unmetBy = (roles: readonly KubeObject[]): string[] =>
  NEEDS.flatMap((need) => (roles.some((role) => rulesFor(role, need).length) ? [] : need[1]));

/** What the agent's account may not create; nothing, unless every binding and role is known. */
export function deniedToAgent(state: State): string[] {
  if (!state.isListed('ClusterRoleBinding') || !state.isListed('ClusterRole')) return [];
  const bindings: Grant[] = state.all('ClusterRoleBinding').filter(bindsAgent);
  const bound = new Set(bindings.map(({ roleRef }) => roleRef?.name));
  return unmetBy(state.all('ClusterRole').filter(({ metadata }) => bound.has(metadata.name)));
}

export const bindsAgent = (binding: Grant): boolean => agentsAmong(binding).length > 0;
