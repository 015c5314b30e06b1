// The hops that the nodes make: from a Service's address to a pod's, and from node to node.
import { isFailing } from '../../model/cluster/pod-health.js';
import { isHeadless } from '../../model/cluster/services.js';
import { present } from '../../model/lookup.js';
import { isPodWell } from '../../model/objects/health.js';
import type { Finding } from '../../model/report/report.js';
import type { State } from '../../model/state.js';
import { podsAtEnd, proxiesOn, type Route, servicesOn } from './route.js';
import { broken, brokenBy, ok, unknown, type Verdict } from './verdict.js';

const PROXY_FAULTS = ['network/kube-proxy-not-running', 'network/iptables-unusable'];
const OVERLAY_FAULTS = [
  'network/overlay-blocked',
  'network/mtu-mismatch',
  'network/flannel-backend-mismatch',
  'network/calico-bgp-not-established',
  'network/pod-unreachable',
];

/** Where the connection may start: on the client's nodes, else on any. */
function nodesAtStart({ clientPods }: Route, state: State): string[] {
  const own = clientPods.flatMap(({ spec }) => spec?.nodeName ?? []);
  return own.length || !state.isListed('Node') ? own : state.all('Node').map(({ metadata }) => metadata.name);
}

export function proxyHop(route: Route, state: State, findings: readonly Finding[]): Verdict {
  const services = servicesOn(route);
  if (services.length && services.every(isHeadless))
    return ok('A headless Service needs none.', 'headless Service 不经过 kube-proxy。');
  const nodes = nodesAtStart(route, state);
  const isOnWay = ({ subjects }: Finding): boolean =>
    !nodes.length || !subjects.length || subjects.some(({ kind, name }) => kind !== 'Node' || nodes.includes(name));
  const found = brokenBy(PROXY_FAULTS, findings.filter(isOnWay));
  if (found) return found;
  const pods = proxiesOn(route, state);
  const failing = pods.find((pod) => isFailing(pod, state))?.metadata.name;
  if (failing) return broken(`Pod ${failing} is failing.`, `Pod ${failing} 运行异常。`);
  const served = new Set(pods.filter(isPodWell).map(({ spec }) => spec?.nodeName));
  const runsOn = (node: string): boolean =>
    served.has(node) ||
    Boolean(present(state.hosts.get(node)?.services ?? 'unknown')?.some(({ name }) => name === 'kube-proxy'));
  return nodes.length && nodes.every(runsOn)
    ? ok('It runs wherever the connection may start.', '连接可能发起的节点上都在运行 kube-proxy。')
    : unknown(
        'None is seen. K3s has it built in, and Cilium or Calico can take its place.',
        '没有看到 kube-proxy。K3s 内置了它，Cilium 或 Calico 也可以取代它。',
      );
}

export function overlayHop(route: Route, state: State, findings: readonly Finding[]): Verdict {
  const [starts, ends] = [nodesAtStart(route, state), podsAtEnd(route, state).map(({ spec }) => spec?.nodeName)];
  const [only, ...others] = new Set([...starts, ...ends]);
  if (only && starts.length && ends.length && !others.length)
    return ok(`Both ends are on ${only}, so nothing passes between nodes.`, `两端都在 ${only} 上，流量不跨节点。`);
  return (
    brokenBy(OVERLAY_FAULTS, findings) ??
    unknown(
      'No fault of it is seen, but only traffic between nodes could show that it works.',
      '没有发现问题，但只有实际的跨节点流量才能证明它是通的。',
    )
  );
}
