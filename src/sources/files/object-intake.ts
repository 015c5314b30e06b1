import type { ClusterEntry } from '../../model/entry.js';
import type { KubeObject } from '../../model/objects/object-types.js';
import { slim } from '../../model/objects/slim.js';
import type { Layout } from './layout.js';

type Loose = Partial<KubeObject> & { items?: unknown };

const isObject = (value: Loose | null): boolean =>
  typeof value?.metadata?.name === 'string' &&
  [value.kind, value.apiVersion, value.metadata.namespace].every(
    (field) => field === undefined || typeof field === 'string',
  );

const NAMING_FIELDS = ['name', 'namespace', 'nodeName', 'host', 'kind', 'reason', 'message', 'image', 'type', 'phase'];

/** Names end up in reports, so each that is kept must be text. */
function hasTextForNames(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null || depth > 8) return true;
  return Object.entries(value).every(([key, inner]) =>
    NAMING_FIELDS.includes(key)
      ? inner === null || inner === undefined || typeof inner === 'string'
      : hasTextForNames(inner, depth + 1),
  );
}

/** Some custom resources keep their conditions in a map. */
function withConditionList(object: KubeObject): KubeObject {
  const conditions = object.status?.conditions;
  if (!conditions || Array.isArray(conditions)) return object;
  return { ...object, status: { ...object.status, conditions: Object.values(conditions) } };
}

/** Turns the parsed pieces of one file into entries. */
export class ObjectIntake {
  /** Pieces that are not objects, or are damaged. */
  rejected = 0;
  /** Those not yet emitted. */
  readonly entries: ClusterEntry[] = [];
  /** Items of a typed list, which in YAML says its kind only after them. */
  private waiting: [Loose, number][] = [];
  private namespaces = new Set<string>();

  constructor(private readonly layout: Layout) {}

  /** False if it is no object. */
  item(value: unknown, line: number, listKind?: string): boolean {
    const object = value as Loose;
    if (!isObject(object)) return this.reject();
    const kind = object.kind ?? listKind;
    this.namespaces.add(object.metadata?.namespace ?? '');
    if (kind) return this.add({ ...object, kind } as KubeObject, line);
    const { managedFields: _, ...metadata } = object.metadata as KubeObject['metadata'];
    this.waiting.push([{ ...object, metadata }, line]);
    return true;
  }

  /** A whole document: an object, or what is left of a list. False if it is neither. */
  document(value: unknown, line: number): boolean {
    const object = value as Loose | null;
    const isList = !object || Array.isArray(object) || (typeof object === 'object' && 'items' in object);
    const isFine = isList || this.item(object, line);
    const listKind = typeof object?.kind === 'string' ? /^(\w+)List$/.exec(object.kind)?.[1] : undefined;
    const kind = listKind ?? this.layout.kind;
    for (const [item, at] of this.waiting.splice(0))
      kind ? this.add({ ...item, kind } as KubeObject, at) : this.reject();
    // kubectl get, which may have selected some, prints a plain List. A collector's typed list is whole.
    const { listsAllIn } = this.layout;
    const scopes = listsAllIn === undefined ? [...this.namespaces].filter((one) => listKind && one) : [listsAllIn];
    const isPaged = Boolean((object?.metadata as { continue?: string } | undefined)?.continue);
    if (kind && isList && !isPaged && !this.rejected)
      for (const scope of scopes) this.entries.push({ type: 'listed', kind, namespace: scope || undefined });
    this.namespaces = new Set();
    return isFine;
  }

  reject(): false {
    this.rejected++;
    return false;
  }

  private add(object: KubeObject, line: number): boolean {
    try {
      const kept = slim(withConditionList(object));
      if (!hasTextForNames(kept)) return this.reject();
      this.entries.push({ type: 'object', object: kept, provenance: { source: this.layout.origin.source, line } });
    } catch (error) {
      if (error instanceof TypeError) return this.reject();
      throw error;
    }
    return true;
  }
}
