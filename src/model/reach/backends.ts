import type { PodSpec } from 'kubernetes-types/core/v1.js';
import { podSpecOf } from '../cluster/addresses.js';
import { groupBy } from '../cluster/grouping.js';
import { controllerOf, keyFor, keyOf, lineOf } from '../cluster/owners.js';
import { isSelected, templateOf } from '../cluster/selectors.js';
import { ownersBehind, podsBehind, type Service } from '../cluster/services.js';
import { present } from '../lookup.js';
import { isKind, type KubeObject, type Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { socketsOf } from './listeners.js';

/** A backend is a pod, or a workload that stands for its pods. */
export const labelsOf = (backend: KubeObject): Record<string, string> | undefined =>
  (isKind(backend, 'Pod') ? backend : templateOf(backend))?.metadata?.labels;

/** Little is kept of a pod that is well, so its commands, variables and probes are read from its owner's template. */
export function specsOf(backend: KubeObject, state: State): PodSpec[] {
  const owners = lineOf(backend, state).flatMap((one) => present(state.findSubject(one)) ?? []);
  return owners.slice(0, 2).flatMap((one) => podSpecOf(one) ?? []);
}

/** One pod for each controller, by choice one whose node was read. */
export function oneOfEach(pods: readonly Pod[], state: State): Pod[] {
  const families = groupBy(pods, (pod) => {
    const controller = controllerOf(pod);
    return controller ? keyOf(controller) : keyFor(pod);
  });
  return [...families.values()].map((family) => family.find((pod) => socketsOf(pod, state)) ?? (family[0] as Pod));
}

/** What a Service sends to: its pods, else the workloads that would make them. */
export function backendsBehind(service: Service, state: State): KubeObject[] {
  const pods = podsBehind(service, state).filter(({ metadata }) => !metadata.deletionTimestamp);
  return pods.length ? oneOfEach(pods, state) : ownersBehind(service, state);
}

const labelKeys = (namespace: string | undefined, labels: Record<string, string> = {}): string[] =>
  Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`);

/** Each Service stands under the rarest label of its selector, so that a label which all share costs nothing. */
function servicesByLabel(state: State): Map<string, Service[]> {
  const keysOf = ({ metadata, spec }: Service) => labelKeys(metadata.namespace, spec?.selector);
  const all = groupBy(state.all('Service'), keysOf);
  const uses = (key: string): number => all.get(key)?.length ?? 0;
  return groupBy(state.all('Service'), (service) => keysOf(service).sort((a, b) => uses(a) - uses(b))[0]);
}

export function servicesSelecting(backend: KubeObject, state: State): Service[] {
  const labels = labelsOf(backend);
  return labelKeys(backend.metadata.namespace, labels)
    .flatMap((key) => state.derive(servicesByLabel).get(key) ?? [])
    .filter(({ spec }) => isSelected(labels, { matchLabels: spec?.selector }));
}
