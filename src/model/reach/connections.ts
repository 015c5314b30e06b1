import type { ServicePort } from 'kubernetes-types/core/v1.js';
import { failedAddresses, podSpecOf, serviceAt } from '../cluster/addresses.js';
import { groupBy } from '../cluster/grouping.js';
import { keyFor, keyOf, topOwnerOf } from '../cluster/owners.js';
import type { Service } from '../cluster/services.js';
import type { KubeObject, Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { backendsBehind, specsOf } from './backends.js';
import { addressesOf } from './listeners.js';
import { type Connection, type Denial, type End, endOf, type PolicyVerdict, policyVerdict } from './policies.js';
import { numberIn, protocolOf, targetOf } from './ports.js';

/** What a client tries to reach, and the connections by which it could: one for each kind of backend. */
export interface Attempt {
  /** As `Service shop/db`, or an address. */
  destination: string;
  isDns?: boolean;
  connections: Connection[];
}

/** CoreDNS has this label in kubeadm, RKE, RKE2 and K3s, under whatever name. */
export const dnsServiceOf = (state: State): Service | undefined =>
  state
    .all('Service')
    .find(
      ({ metadata, spec }) =>
        metadata.namespace === 'kube-system' &&
        spec?.selector?.['k8s-app'] === 'kube-dns' &&
        spec.ports?.some(({ port }) => port === 53),
    );

export function attemptOn(service: Service, port: ServicePort, client: KubeObject | undefined, state: State): Attempt {
  const from = client ? endOf(client) : {};
  const backends = Object.keys(service.spec?.selector ?? {}).length ? backendsBehind(service, state) : [];
  const target = targetOf(service, port);
  const protocol = protocolOf(port);
  const connections = backends.map((one) => ({ from, to: endOf(one), port: numberIn(one, target), protocol }));
  const unseen = { from, to: {}, port: typeof target === 'number' ? target : undefined, protocol };
  return { destination: keyFor(service), connections: connections.length ? connections : [unseen] };
}

/** Undefined for a client that does not ask the cluster's DNS. */
export function dnsAttemptOf(client: KubeObject, state: State): Attempt | undefined {
  const dnsPolicy = specsOf(client, state).find((spec) => spec.dnsPolicy)?.dnsPolicy;
  if (dnsPolicy === 'Default' || dnsPolicy === 'None' || podSpecOf(client)?.hostNetwork) return undefined;
  const service = state.derive(dnsServiceOf);
  const servers = service ? backendsBehind(service, state).map(endOf) : [];
  const usual: End = { namespace: 'kube-system', labels: { 'k8s-app': 'kube-dns' }, isPartlyLabelled: true };
  const port = service?.spec?.ports?.find((one) => one.port === 53 && protocolOf(one) === 'UDP');
  const target = (service && port && targetOf(service, port)) ?? 53;
  const connections = (servers.length ? servers : [usual]).map((to) => ({
    from: endOf(client),
    // A cache on the node may answer in its place, so any block of addresses may be the one that allows it.
    to: { ...to, addresses: undefined },
    port: to.object ? numberIn(to.object, target) : 53,
    protocol: 'UDP',
  }));
  return { destination: 'DNS', isDns: true, connections };
}

/** Denied only if every one of its connections is. */
export function verdictOn({ connections }: Attempt, state: State): PolicyVerdict {
  const verdicts = connections.map((connection) => policyVerdict(connection, state));
  if (verdicts.every((one) => typeof one === 'object')) return verdicts[0] as Denial;
  return verdicts.every((one) => one === 'allowed') ? 'allowed' : 'unknown';
}

/** A resolver that got no answer. "No such host" and NXDOMAIN are answers. */
const UNANSWERED =
  /:53: .*(?:timeout|refused|not permitted|no route)|lookup \S+: i\/o timeout|EAI_AGAIN|temporary failure in name resolution|no servers could be reached|resolving timed out|could not resolve host|bad address '|UnknownHostException/i;

const podsByAddress = (state: State) =>
  groupBy(state.all('Pod'), (pod) =>
    pod.spec?.hostNetwork || pod.status?.phase !== 'Running' ? [] : addressesOf(pod),
  );

function attemptAt(host: string, port: number, client: Pod, state: State): Attempt | undefined {
  const service = serviceAt(host, client.metadata.namespace, state);
  const offered = service?.spec?.ports?.find((one) => one.port === port);
  if (service) return offered && attemptOn(service, offered, client, state);
  const [pod] = state.derive(podsByAddress).get(host) ?? [];
  // Neither the pod's own loopback, nor a short name that no Service has, is a way out of the pod.
  if (!pod && (!host.includes('.') || /^(?:127|0)\.|\.(?:svc|local)$/.test(host))) return undefined;
  const isAddress = /^[\d.]+$/.test(host);
  // A private address that no pod is seen to have may still be a pod's, or a Service's with another port behind it.
  const isPublic = isAddress && !/^(?:10|100|172|192\.168)\./.test(host);
  const to: End = pod ? endOf(pod) : isPublic ? { addresses: [host], isOutside: true } : {};
  return {
    destination: pod ? keyOf(topOwnerOf(pod, state)) : host,
    connections: [{ from: endOf(client), to, port: pod || isPublic ? port : undefined, protocol: 'TCP' }],
  };
}

/** What the end of a pod's log says that it failed to reach, each with its line. */
export function failedAttempts(pod: Pod, state: State): (Attempt & { line: string })[] {
  const lines = state.logTails.get(`${pod.metadata.namespace}/${pod.metadata.name}`)?.split('\n') ?? [];
  const unanswered = lines.findLast((line) => UNANSWERED.test(line));
  const dns = unanswered && dnsAttemptOf(pod, state);
  const dialled = failedAddresses(pod, state).flatMap(({ host, port, line }) => {
    const attempt = port && port !== 53 ? attemptAt(host, port, pod, state) : undefined;
    return attempt ? { ...attempt, line } : [];
  });
  return dns ? [{ ...dns, line: unanswered }, ...dialled] : dialled;
}
