import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { shortened } from '../../text/masking/cut.js';
import { mask } from '../../text/masking/redact.js';

export interface Change {
  /** As `containers[app].image`. */
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** What the controllers, or `kubectl rollout restart`, change with every revision. */
const INCIDENTAL =
  /pod-template-(?:hash|generation)|controller-revision-hash|restartedAt|cattle\.io\/timestamp|creationTimestamp/;
const LONGEST_VALUE = 120;

const isNamed = (item: unknown): item is { name: string } =>
  typeof (item as { name?: unknown } | null)?.name === 'string';

function flatten(value: unknown, path: string, leaves: Map<string, string>): Map<string, string> {
  if (value === undefined || value === null || INCIDENTAL.test(path)) return leaves;
  if (typeof value !== 'object') return leaves.set(path, String(value));
  if (!Array.isArray(value)) {
    for (const [key, inner] of Object.entries(value)) flatten(inner, path ? `${path}.${key}` : key, leaves);
    return leaves;
  }
  // Words stay together, so that a flag masks the password that follows it.
  if (value.every((item) => typeof item !== 'object')) return value.length ? leaves.set(path, value.join(' ')) : leaves;
  for (const [i, item] of value.entries())
    flatten(isNamed(item) ? { ...item, name: undefined } : item, `${path}[${isNamed(item) ? item.name : i}]`, leaves);
  return leaves;
}

const leavesOf = ({ metadata, spec }: PodTemplateSpec): Map<string, string> =>
  flatten({ ...spec, ...metadata }, '', new Map());

/** Fields that differ, images first and labels last. */
export function changesBetween(earlier: PodTemplateSpec, later: PodTemplateSpec): Change[] {
  const [before, after] = [leavesOf(earlier), leavesOf(later)];
  const weight = ({ path }: Change): number =>
    path.endsWith('.image') ? 0 : /^(?:labels|annotations)\./.test(path) ? 2 : 1;
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((change) => change.before !== change.after)
    .sort((a, b) => weight(a) - weight(b));
}

function shown(value: string | undefined): string {
  if (value === undefined) return '<none>';
  const safe = mask(` ${value.replace(/ #[0-9a-f]{1,4}(?= |$)/g, '')}`)
    .replace(/\s+/g, ' ')
    .trim();
  return shortened(safe, LONGEST_VALUE);
}

export const changeText = ({ path, before, after }: Change): string =>
  `${path.replace(/\]\.value$/, ']')} ${shown(before)} → ${shown(after)}`;
