type Tree = Record<string, unknown>;

/** One view's value of these is whole, so another's adds nothing to it. */
const WHOLE = /^(?:labels|selector|podSelector|nodeSelector|resources|loadBalancer|hard|used)$|Probe$/;
const ITEM_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['conditions', 'type'],
]);

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null && !Array.isArray(value);

function overlayItems(lower: Tree[], upper: Tree[], key: string): Tree[] {
  const below = new Map(lower.map((item) => [item?.[key], item]));
  if (key === 'name') return upper.map((item) => overlay(below.get(item.name), item));
  // A condition is taken whole, and a row shows only one.
  return [...new Map([...below, ...upper.map((item) => [item[key], item] as const)]).values()];
}

/** `upper`, with what it does not show taken from `lower`. */
export function overlay<T>(lower: T | undefined, upper: T, field = ''): T {
  if (upper === undefined) return lower as T;
  const itemKey = ITEM_KEYS.get(field);
  if (itemKey && Array.isArray(lower) && Array.isArray(upper)) return overlayItems(lower, upper, itemKey) as T;
  if (!isTree(lower) || !isTree(upper) || WHOLE.test(field)) return upper;
  const keys = new Set([...Object.keys(lower), ...Object.keys(upper)]);
  return Object.fromEntries([...keys].map((key) => [key, overlay(lower[key], upper[key], key)])) as T;
}
