import { createHash } from 'node:crypto';
import type { Identified, KubeObject } from '../model/objects/object-types.js';
import type { State } from '../model/state.js';
import { CHECKED_KINDS, resourceNamed } from '../sources/cluster/checked-kinds.js';
import { clusterOf } from '../sources/cluster/cluster.js';
import { Reader } from '../sources/cluster/reader.js';
import { type ListOptions, pathOf, type Resource } from '../sources/cluster/resources.js';
import type { Reason } from '../text/input-error.js';
import { hasStatus } from '../transport/kubernetes/api-error.js';
import type { ApiRequest } from '../transport/kubernetes/client.js';
import { Changed } from './run/halt.js';
import type { Site } from './site.js';

/** One object, and not a later one of the same name. */
export interface ObjectRef {
  resource: Resource;
  namespace?: string | undefined;
  name: string;
  uid: string;
}

/** An object as it was when a step was planned. */
export interface Seen extends ObjectRef {
  fingerprint: string;
}

/** As the server has it, with nothing left out or masked. */
export type WholeObject = KubeObject & Record<string, unknown>;

const MOST_CONFLICTS = 5;

/** One of the kinds that a diagnosis reads. */
export const resourceFor = (kind: string): Resource => resourceNamed(kind, CHECKED_KINDS);

export function refOf({ kind, metadata: { namespace, name, uid = '' } }: Identified, served?: Resource): ObjectRef {
  const { apiVersion, plural, isNamespaced } = served ?? resourceFor(kind);
  return { resource: { kind, apiVersion, plural, isNamespaced }, ...(namespace && { namespace }), name, uid };
}

export const labelOf = ({ resource, namespace, name }: Omit<ObjectRef, 'uid'>): string =>
  `${resource.kind} ${namespace ? `${namespace}/` : ''}${name}`;

export const pathTo = ({ resource, namespace, name }: Omit<ObjectRef, 'uid'>): string =>
  pathOf(resource, namespace, name);

/** Whatever has that name now. */
export async function readNamed(ref: Omit<ObjectRef, 'uid'>, site: Site): Promise<WholeObject | undefined> {
  return site.client.json<WholeObject>({ path: pathTo(ref) }).catch((error) => {
    // A proxy's 404 has no reason of Kubernetes' in it, and says nothing of the object.
    if (hasStatus(error, 404) && error.reason === 'NotFound') return undefined;
    throw error;
  });
}

/** That very object, if it is still there. */
export async function readObject(ref: ObjectRef, site: Site): Promise<WholeObject | undefined> {
  const object = await readNamed(ref, site);
  return object?.metadata.uid === ref.uid ? object : undefined;
}

/** The object without what the server fills in: what someone wrote, and could create again. */
export function contentOf({ status: _, metadata, ...rest }: WholeObject): object {
  const { name, namespace, labels, annotations, finalizers, ownerReferences } = metadata;
  return { ...rest, metadata: { name, namespace, labels, annotations, finalizers, ownerReferences } };
}

const sorted = (_: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);

export function fingerprintOf(object: WholeObject): string {
  // A namespace's spec is its controller's progress, as a status is.
  const content = contentOf(object.kind === 'Namespace' ? { ...object, spec: undefined } : object);
  return createHash('sha256').update(JSON.stringify(content, sorted)).digest('hex');
}

export const seenAs = (object: WholeObject, served?: Resource): Seen => ({
  ...refOf(object, served),
  fingerprint: fingerprintOf(object),
});

export const changedSincePlan = (what: string): Reason => ({
  en: `${what} has changed since the plan was made.`,
  zh: `${what} 在制定计划之后发生了变化。`,
});

export const changedSinceRepair = (what: string): Reason => ({
  en: `${what} has been changed since the repair.`,
  zh: `${what} 在修复之后又被改动过。`,
});

/** The object, provided that nothing but its status has changed. */
export async function readUnchanged(seen: Seen, site: Site): Promise<WholeObject> {
  const object = await readObject(seen, site);
  if (!object || fingerprintOf(object) !== seen.fingerprint) throw new Changed(changedSincePlan(labelOf(seen)));
  return object;
}

/**
 * Sends a write that holds the resourceVersion just read. Controllers write a status at any moment, so after a conflict
 * the object is read again; `read` throws if more than that has changed.
 */
export async function writeOver(
  read: () => Promise<WholeObject>,
  requestFor: (object: WholeObject) => ApiRequest,
  site: Site,
): Promise<WholeObject> {
  for (let conflicts = 0; ; conflicts++) {
    const request = requestFor(await read());
    try {
      return await site.client.json<WholeObject>(request);
    } catch (error) {
      if (!hasStatus(error, 404, 409) || conflicts >= MOST_CONFLICTS) throw error;
    }
  }
}

export const patchRequest = (ref: ObjectRef, { metadata }: WholeObject, operations: object[]): ApiRequest => ({
  method: 'PATCH',
  path: pathTo(ref),
  query: { fieldManager: 'kubevet' },
  contentType: 'application/json-patch+json',
  body: [{ op: 'replace', path: '/metadata/resourceVersion', value: metadata.resourceVersion }, ...operations],
});

/** A fresh reading of a few lists. What could not be listed is unknown in it. */
export async function readLists(lists: readonly (ListOptions & { kind: string })[], site: Site): Promise<State> {
  const reader = new Reader(clusterOf(site.client), { add: () => {} });
  await Promise.all(lists.map(({ kind, ...options }) => reader.list(resourceFor(kind), options)));
  return reader.state;
}
