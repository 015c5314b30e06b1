import type { ServicePort } from 'kubernetes-types/core/v1.js';
import type { Service } from '../../model/cluster/services.js';
import type { Hop, Report } from '../../model/report/report.js';
import type { State } from '../../model/state.js';
import { safe } from '../../text/masking/redact.js';
import { dnsHop, ingressHop } from './entry-hops.js';
import { overlayHop, proxyHop } from './node-hops.js';
import type { Route } from './route.js';
import { endpointsHop, listenerHops, policyHop, portHop, portsOf, serviceHop } from './service-hops.js';
import { unknown, type Verdict, worstOf } from './verdict.js';

/** Every hop is judged, even behind one that is broken, since there may be two faults. */
export function walk(route: Route, state: State, { findings, language }: Report): Hop[] {
  const { by, legs, client, target } = route;
  const ends = legs.flatMap(({ service, port }) =>
    typeof service === 'string' || service.spec?.type === 'ExternalName'
      ? []
      : { service, ports: portsOf(service, port) },
  );
  const atPorts = (judge: (service: Service, port: ServicePort) => Verdict | Verdict[]): Verdict =>
    worstOf(ends.flatMap(({ service, ports }) => ports.flatMap((port) => judge(service, port))));
  const stranger = unknown(
    `No Service that was read has the address ${target.host}.`,
    `读到的 Service 里没有地址是 ${target.host} 的。`,
  );
  const hops: [Hop['hop'], Verdict | undefined][] = [
    ['dns', dnsHop(route, state, findings)],
    ['ingress', by === 'ingress' ? ingressHop(route, state) : undefined],
    ['service', by === 'address' && !legs.length ? stranger : worstOf(legs.map((leg) => serviceHop(leg, state)))],
    ['endpoints', worstOf(ends.map(({ service }) => endpointsHop(service, state)))],
    ['port', atPorts((service, port) => portHop(service, port, state))],
    ['listener', atPorts((service, port) => listenerHops(service, port, state))],
    ['network-policy', atPorts((service, port) => policyHop(service, port, client, state))],
    ['kube-proxy', proxyHop(route, state, findings)],
    ['overlay', overlayHop(route, state, findings)],
  ];
  return hops.flatMap(([hop, verdict]) =>
    verdict ? { hop, status: verdict.status, reason: safe(verdict.reason[language]) } : [],
  );
}
