import { type KubeObject, qualifiedKind } from '../../model/objects/object-types.js';
import type { State } from '../../model/state.js';
import { hasStatus, type RequestError } from '../../transport/kubernetes/api-error.js';
import { CHECKED_KINDS } from './checked-kinds.js';
import { inTurns, type Reader, reasonOf } from './reader.js';
import { groupOf, nameOf, type Resource } from './resources.js';

/** Views of other objects, which cannot hold anything up. */
const VIEWS = new Set(['events.events.k8s.io', 'componentstatuses']);
const MOST_NAMED = 4;

function isLeftOver({ metadata: { namespace, deletionTimestamp } }: KubeObject, state: State): boolean {
  const home = namespace ? state.find('Namespace', undefined, namespace) : 'unknown';
  return Boolean(deletionTimestamp || home === 'absent' || (home !== 'unknown' && home.metadata.deletionTimestamp));
}

async function reportFailures(reader: Reader, failures: [Resource, RequestError][]): Promise<void> {
  const denied = failures.flatMap(([resource, error]) => (hasStatus(error, 403) ? nameOf(resource) : []));
  for (const [resource, error] of failures)
    if (!hasStatus(error, 403, 404, 405)) await reader.skip(nameOf(resource), reasonOf(error));
  if (!denied.length) return;
  await reader.skip(`${denied.slice(0, MOST_NAMED).join(', ')}${denied.length > MOST_NAMED ? ', …' : ''}`, {
    en: `RBAC does not allow it (kinds: ${denied.length}). These are read only to find objects that are stuck in deletion or orphaned`,
    zh: `RBAC 不允许读取（共 ${denied.length} 种）。读取它们只是为了查找卡在删除中或残留的对象`,
  });
}

/**
 * Goes through the metadata of every other kind, and keeps the objects that are being deleted, or whose namespace is
 * being deleted or is gone. Any kind can hold a namespace, and only discovery knows them all.
 */
export async function readLeftovers(reader: Reader, served: readonly Resource[], namespace: string | undefined) {
  const { state } = reader;
  const checked = new Set(CHECKED_KINDS.map(nameOf));
  const isClosing = state.all('Namespace').some(({ metadata }) => metadata.deletionTimestamp);
  // An extension server may be slow or work out its answers, so it is asked only when a namespace may wait for it.
  const extensions = new Set(state.all('APIService').flatMap(({ spec }) => (spec?.service && spec.group) || []));
  const isRead = (one: Resource): boolean => checked.has(nameOf(one)) || state.isListed(qualifiedKind(one));
  const others = served.filter((one) => {
    const isAskable = !extensions.has(groupOf(one)) || (isClosing && !groupOf(one).endsWith('metrics.k8s.io'));
    return isAskable && !isRead(one) && !VIEWS.has(nameOf(one)) && (one.isNamespaced || !namespace);
  });
  const errors = await inTurns(others, 8, (resource) =>
    reader.each(resource, { namespace, isMetadataOnly: true }, (objects) =>
      reader.addObjects(objects.filter((object) => isLeftOver(object, state))),
    ),
  );
  await reportFailures(
    reader,
    others.flatMap((resource, i): [Resource, RequestError][] => (errors[i] ? [[resource, errors[i]]] : [])),
  );
}
