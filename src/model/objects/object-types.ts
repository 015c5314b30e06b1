import type { Subject } from '../record.js';
import type { KnownKind, Types } from './kind-table.js';
import type { Identified, KubeObject, StatusCondition } from './kube-object.js';

export type { Identified, KnownKind, KubeObject, StatusCondition };
export type ObjectOf<K extends KnownKind> = Omit<Types[K], keyof Identified> & Identified;
export type Pod = ObjectOf<'Pod'>;

/** Custom resources may reuse a built-in kind's name, as Longhorn's Node does; theirs is `Kind.group`. */
export function qualifiedKind({ kind, apiVersion = '' }: Pick<Identified, 'kind' | 'apiVersion'>): string {
  const group = apiVersion.includes('/') ? (apiVersion.split('/')[0] as string) : '';
  return group.includes('.') && !group.endsWith('.k8s.io') ? `${kind}.${group}` : kind;
}

export const isKind = <K extends KnownKind>(object: Identified, kind: K): object is ObjectOf<K> =>
  kind.startsWith(object.kind) && qualifiedKind(object) === kind;

/** The object as a finding names it, and as `State.findSubject` finds it. */
export const subjectFor = (object: Identified): Subject => ({
  kind: qualifiedKind(object),
  ...(object.metadata.namespace && { namespace: object.metadata.namespace }),
  name: object.metadata.name,
});

export const conditionText = ({ type, status, reason, message }: StatusCondition): string =>
  [type, status, reason, message].filter(Boolean).join(' ');

export function conditionOf(object: Pick<KubeObject, 'status'>, type: string): StatusCondition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}
