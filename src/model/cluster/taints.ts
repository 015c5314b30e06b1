import type { Taint, Toleration } from 'kubernetes-types/core/v1.js';
import { conditionOf, type ObjectOf, type Pod } from '../objects/object-types.js';
import { isShown } from '../objects/shown.js';
import type { State } from '../state.js';
import { groupBy } from './grouping.js';
import { isSelected } from './selectors.js';

const HOSTNAME = 'kubernetes.io/hostname';

const tolerates = ({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean =>
  (!effect || effect === taint.effect) &&
  (!key || key === taint.key) &&
  (operator === 'Exists' || value === (taint.value ?? ''));

const nodesByHostname = (state: State) => groupBy(state.all('Node'), ({ metadata }) => metadata.labels?.[HOSTNAME]);

/** The one node that a waiting pod's selector allows, and the taint that keeps the pod off it. */
export function taintOnPinnedNode(pod: Pod, state: State): { node: ObjectOf<'Node'>; taint: Taint } | undefined {
  const { nodeSelector, tolerations, nodeName } = pod.spec ?? {};
  if (nodeName || conditionOf(pod, 'PodScheduled')?.status !== 'False' || !isShown(pod, tolerations)) return undefined;
  const [node, namesake] = state.derive(nodesByHostname).get(nodeSelector?.[HOSTNAME] ?? '') ?? [];
  if (!node || namesake || !isSelected(node.metadata.labels, { matchLabels: nodeSelector })) return undefined;
  const taint = node.spec?.taints?.find(
    (one) => one.effect !== 'PreferNoSchedule' && !tolerations?.some((toleration) => tolerates(toleration, one)),
  );
  return taint && { node, taint };
}
