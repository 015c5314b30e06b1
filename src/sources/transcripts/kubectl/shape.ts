import type { KnownKind, KubeObject, ObjectOf } from '../../../model/objects/object-types.js';
import type { Ages } from '../../../model/objects/view.js';

type Some<T> = T extends (infer Item)[] ? Some<Item>[] : T extends object ? { [K in keyof T]?: Some<T[K]> } : T;

/** As much of an object as a form shows. */
export type Part<K extends KnownKind> = Some<ObjectOf<K>> & { ages?: Ages; printedAt?: string | undefined };

/** A part of any kind. */
export type AnyPart = Pick<Part<'Pod'>, 'kind' | 'metadata' | 'ages' | 'printedAt'>;

const GROUPS: Record<string, string> = {
  'apiregistration.k8s.io/v1': 'APIService',
  'apps/v1': 'Deployment ReplicaSet StatefulSet DaemonSet',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'batch/v1': 'Job CronJob',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'networking.k8s.io/v1': 'Ingress IngressClass NetworkPolicy',
  'storage.k8s.io/v1': 'StorageClass',
};

/** The part with its identity. A part that names a kind of its own is of that kind. */
export function objectOf(
  kind: string,
  metadata: KubeObject['metadata'],
  { ages: _, printedAt: __, ...part }: AnyPart,
): KubeObject {
  const own = part.kind ?? kind;
  const apiVersion = Object.keys(GROUPS).find((group) => GROUPS[group]?.split(' ').includes(own)) ?? 'v1';
  return { ...part, apiVersion, kind: own, metadata: { ...metadata, ...part.metadata } as KubeObject['metadata'] };
}

/** The checks know a Service's endpoints only as slices, so its Endpoints object is the slice of its own name. */
export function sliceOfService(
  name: string | undefined,
  slice: Pick<Part<'EndpointSlice'>, 'endpoints' | 'ports'>,
): Part<'EndpointSlice'> {
  return { ...slice, kind: 'EndpointSlice', metadata: { labels: { 'kubernetes.io/service-name': name } } };
}

/** Reads `10.0.0.1:80,10.0.0.2:80 + 3 more...`, which lists only those that are ready. */
export function readyEndpointsOf(text: string): Part<'EndpointSlice'>['endpoints'] {
  const listed = text
    .replace(/ ?\+ \d+ more\.*$|^<none>$/, '')
    .split(',')
    .filter(Boolean);
  const addresses = listed.map((one) => one.replace(/^\[(.*)\]:\d+$|^([\d.]+):\d+$/, '$1$2'));
  if (!addresses.every((address) => /^[\da-f.:]+$/.test(address))) return undefined;
  return [...new Set(addresses)].map((address) => ({ addresses: [address], conditions: { ready: true } }));
}
