import { groupBy } from '../../model/cluster/grouping.js';

/** Negative if `one` comes first. */
export type Comparator<T> = (one: T, other: T) => number;

export const lowestFirst =
  <T>(measure: (item: T) => number): Comparator<T> =>
  (one, other) =>
    measure(one) - measure(other);

export const highestFirst = <T>(measure: (item: T) => number): Comparator<T> => lowestFirst((item) => -measure(item));

export const first = <T>(holds: (item: T) => boolean): Comparator<T> => highestFirst((item) => Number(holds(item)));

/** Each comparator decides only what those before it leave equal. What all leave equal keeps its order. */
export const sortedBy = <T>(items: Iterable<T>, ...comparators: Comparator<T>[]): T[] =>
  [...items].sort((one, other) => comparators.reduce((order, compare) => order || compare(one, other), 0));

/** Sorts the items of each group among the places that the group holds. An item of no group stays where it is. */
export function sortedWithin<T>(
  items: readonly T[],
  groupOf: (item: T) => string | undefined,
  ...comparators: Comparator<T>[]
): T[] {
  const groups = new Map(
    [...groupBy(items, groupOf)].map(([key, group]) => [key, sortedBy(group, ...comparators).values()]),
  );
  return items.map((item) => groups.get(groupOf(item) ?? '')?.next().value ?? item);
}

export const currentFirst = first<{ status: 'current' | 'past' }>(({ status }) => status === 'current');

/**
 * Each root, followed by what it explains; an effect of several causes follows the last of them. Then the rest of `all`.
 * What is past comes after all that is current.
 */
export function causesBeforeEffects<T extends { status: 'current' | 'past' }>(
  roots: readonly T[],
  all: readonly T[],
  causesOf: (item: T) => readonly T[],
): T[] {
  const effects = new Map<T, T[]>(all.map((item) => [item, []]));
  for (const item of all) for (const cause of causesOf(item)) effects.get(cause)?.push(item);
  const placed = new Set<T>();
  const place = (item: T): void => {
    placed.add(item);
    for (const effect of effects.get(item) ?? []) {
      const isDue = effect.status === item.status && causesOf(effect).every((cause) => placed.has(cause));
      if (isDue && !placed.has(effect)) place(effect);
    }
  };
  roots.forEach(place);
  return sortedBy<T>(new Set([...placed, ...all]), currentFirst);
}
