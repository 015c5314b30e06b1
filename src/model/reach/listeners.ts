import type { Socket } from '../host/host.js';
import type { Pod } from '../objects/object-types.js';
import type { State } from '../state.js';

/** Proxies that take over a pod's inbound traffic, whatever port it was sent to. */
const MESH_CONTAINER = /^(?:istio-proxy|linkerd-proxy|kuma-sidecar|consul-dataplane|envoy-sidecar)$/;
/** Where Istio's sidecar, Istio's ambient mode and Linkerd take it in. */
const MESH_INBOUND = [15006, 15008, 4143];

export const isMeshProxy = ({ name }: { name: string }): boolean => MESH_CONTAINER.test(name);

export const addressesOf = ({ status }: Pod): string[] =>
  status?.podIPs?.flatMap(({ ip }) => ip ?? []) ?? (status?.podIP ? [status.podIP] : []);

const socketsByAddress = (state: State): Map<string, Socket[]> =>
  new Map(
    [...state.hosts.values()].flatMap(({ name, podNetworks = [] }) =>
      podNetworks.flatMap(({ addresses, sockets }) => addresses.map((one) => [`${name} ${one}`, sockets] as const)),
    ),
  );

/** What listens in the pod, if its node was read. A pod with no socket at all may be in a sandbox that hides them. */
export function socketsOf(pod: Pod, state: State): Socket[] | undefined {
  if (!state.hosts.size || pod.spec?.hostNetwork) return undefined;
  const known = addressesOf(pod).map((one) => state.derive(socketsByAddress).get(`${pod.spec?.nodeName} ${one}`));
  return known.find((sockets) => sockets?.length);
}

export function isMeshed(pod: Pod, state: State): boolean {
  const { containers = [], initContainers = [] } = pod.spec ?? {};
  return (
    [...containers, ...initContainers].some(isMeshProxy) ||
    Boolean(socketsOf(pod, state)?.some(({ port }) => MESH_INBOUND.includes(port)))
  );
}

/** How the pod takes connections to a port. A mesh's proxy may pass them on to the loopback address. */
export function listenerAt(
  pod: Pod,
  port: number,
  protocol: string,
  state: State,
): 'open' | 'loopback' | 'closed' | 'unknown' {
  const sockets = socketsOf(pod, state)?.filter((one) => one.port === port && one.protocol === protocol);
  if (!sockets || protocol === 'SCTP') return 'unknown';
  if (!sockets.length) return 'closed';
  if (sockets.some(({ loopback }) => !loopback)) return 'open';
  return isMeshed(pod, state) ? 'unknown' : 'loopback';
}
