import { KINDS, type KnownKind } from '../../model/objects/kind-table.js';
import { NEEDED } from '../../needs.generated.js';
import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { groupOf, type ListOptions, nameOf, type Resource } from './resources.js';

export type CheckedKind = Resource & {
  list?: ListOptions;
  /** An add-on's: a cluster that lacks it lacks nothing. */
  isOptional?: boolean;
};

function checkedKind(qualified: KnownKind): CheckedKind {
  const { apiVersion, isClusterWide, plural, list } = KINDS[qualified];
  const [kind = '', group] = qualified.split('.');
  return {
    kind,
    apiVersion,
    plural:
      plural ??
      `${kind
        .toLowerCase()
        .replace(/s$/, 'se')
        .replace(/(?<![aeiou])y$/, 'ie')}s`,
    isNamespaced: !isClusterWide,
    ...(typeof list === 'object' && { list }),
    ...(group && { isOptional: true }),
  };
}

export const NAMESPACES = checkedKind('Namespace');
export const PODS = checkedKind('Pod');

/** What the rules need, the largest first. deploy/rbac.yaml grants these, but for Secrets. */
export const CHECKED_KINDS: readonly CheckedKind[] = (Object.keys(KINDS) as KnownKind[])
  .filter((kind) => NEEDED.includes(kind) && KINDS[kind].list !== 'never')
  .map(checkedKind);

/** The checked kinds in the versions that this server has. `served` is undefined where discovery was denied. */
export function kindsToRead(served: readonly Resource[] | undefined): CheckedKind[] {
  const byName = new Map(served?.map((resource) => [nameOf(resource), resource]));
  return CHECKED_KINDS.flatMap((kind) => {
    const found = byName.get(nameOf(kind));
    return found ? { ...kind, ...found } : kind.isOptional ? [] : kind;
  });
}

/** The resource that kubectl means by `po`, `Pod` or `deployments.apps`. */
export function resourceNamed(word: string, resources: readonly Resource[]): Resource {
  const [name = '', ...rest] = word.toLowerCase().split('.');
  const group = rest.join('.').replace(/^v\d\w*(?:\.|$)/, '');
  const found = resources.find(
    (one) =>
      [one.plural, one.kind.toLowerCase(), ...(one.shortNames ?? [])].includes(name) && groupOf(one).startsWith(group),
  );
  if (found) return found;
  const hint = didYouMean(
    name,
    resources.map(({ kind }) => kind.toLowerCase()),
  );
  throw new InputError({
    en: `The cluster has no kind "${word}".${hint.en} "kubectl api-resources" lists them.`,
    zh: `集群里没有“${word}”这种资源。${hint.zh}可用 kubectl api-resources 查看全部。`,
  });
}
