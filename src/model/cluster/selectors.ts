import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import type { KubeObject, ObjectOf, Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { groupBy } from './grouping.js';

type Labels = Record<string, string>;
export type Workload = ObjectOf<'Deployment'> | ObjectOf<'StatefulSet'> | ObjectOf<'DaemonSet'>;

export const workloadsIn = (state: State): Workload[] => [
  ...state.all('Deployment'),
  ...state.all('StatefulSet'),
  ...state.all('DaemonSet'),
];

export function templateOf(owner: KubeObject): PodTemplateSpec | undefined {
  const { spec } = owner as ObjectOf<'Job'> & ObjectOf<'CronJob'>;
  return spec?.template ?? spec?.jobTemplate?.spec?.template;
}

export function isSelected(
  labels: Labels = {},
  { matchLabels = {}, matchExpressions = [] }: LabelSelector = {},
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const has = operator.endsWith('In') ? values.includes(labels[key] as string) : Object.hasOwn(labels, key);
      return has === (operator === 'In' || operator === 'Exists');
    })
  );
}

const labelKeys = (namespace: string | undefined, labels: Labels = {}): string[] =>
  Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`);

/** Finds things by their labels without a pass over the namespace, which for every Service would be quadratic. */
class LabelIndex<T extends KubeObject> {
  private readonly groups: Map<string, T[]>;

  constructor(
    items: T[],
    private readonly labelsOf: (item: T) => Labels | undefined,
  ) {
    this.groups = groupBy(items, (item) => labelKeys(item.metadata.namespace, labelsOf(item)));
  }

  select(namespace: string | undefined, matchLabels: Labels): T[] {
    const [fewest = []] = labelKeys(namespace, matchLabels)
      .map((key) => this.groups.get(key) ?? [])
      .sort((a, b) => a.length - b.length);
    return fewest.filter((item) => isSelected(this.labelsOf(item), { matchLabels }));
  }
}

const podIndex = (state: State) => new LabelIndex(state.all('Pod'), ({ metadata }) => metadata.labels);
const templateIndex = (state: State) =>
  new LabelIndex<KubeObject>(
    [...workloadsIn(state), ...state.all('CronJob'), ...state.all('Job')],
    (owner) => templateOf(owner)?.metadata?.labels,
  );

export const podsLabelled = (namespace: string | undefined, labels: Labels, state: State): Pod[] =>
  state.derive(podIndex).select(namespace, labels);

/** The workloads whose pods, when they have any, carry these labels. */
export const ownersLabelling = (namespace: string | undefined, labels: Labels, state: State): KubeObject[] =>
  state.derive(templateIndex).select(namespace, labels);
