// The hops before the Service: the name, and the Ingress.
import { keyFor } from '../../model/cluster/owners.js';
import { serviceHealth } from '../../model/cluster/services.js';
import { dnsAttemptOf, dnsServiceOf, verdictOn } from '../../model/reach/connections.js';
import { emptinessOf } from '../../model/reach/dead-services.js';
import { certificatesOf, lacksOf } from '../../model/reach/ingresses.js';
import type { Finding } from '../../model/report/report.js';
import type { State } from '../../model/state.js';
import { formatTime } from '../../text/time.js';
import type { Route } from './route.js';
import { deniedBy, noService } from './service-hops.js';
import { broken, brokenBy, ok, unknown, type Verdict } from './verdict.js';

const DNS_FAULTS = [
  'dns/pod-dns-misconfigured',
  'dns/forwarding-loop',
  'dns/cluster-dns-not-configured',
  'dns/cluster-dns-unreachable',
];

function outsideDns({ ingress }: Route): Verdict {
  const addresses = ingress?.status?.loadBalancer?.ingress?.map(({ ip, hostname }) => ip ?? hostname).join(', ');
  return unknown(
    `The name is resolved outside the cluster, and was not looked up.${addresses ? ` It should lead to ${addresses}.` : ''}`,
    `该域名由集群外的 DNS 解析，没有实际查询。${addresses ? `它应该指向 ${addresses}。` : ''}`,
  );
}

export function dnsHop(route: Route, state: State, findings: readonly Finding[]): Verdict {
  const {
    by,
    client,
    legs: [leg],
  } = route;
  if (by === 'ingress') return outsideDns(route);
  if (by === 'address' || !leg) return ok('An address needs no DNS.', '直接使用 IP 地址，不需要 DNS。');
  if (leg.service === 'absent') return noService(leg, state);
  const attempt = client && dnsAttemptOf(client, state);
  const verdict = attempt && verdictOn(attempt, state);
  if (typeof verdict === 'object') return deniedBy(verdict, 'DNS', '53/UDP');
  const server = dnsServiceOf(state);
  if (server && emptinessOf(server, state))
    return broken(
      `The cluster's DNS, ${keyFor(server)}, has no ready pod.`,
      `集群 DNS（${keyFor(server)}）没有就绪的 Pod。`,
    );
  const found = brokenBy(DNS_FAULTS, findings);
  if (found) return found;
  if (client && !attempt)
    return unknown(
      "The client has a resolver of its own, or its node's.",
      '客户端使用的是自己的或所在节点的 DNS 配置。',
    );
  if (!server || serviceHealth(server, state) !== 'serving' || leg.service === 'unknown')
    return unknown(
      "The cluster's DNS, or the name, is not in what was read.",
      '读到的内容里没有集群 DNS，或没有这个名字。',
    );
  const name = `${leg.name}.${leg.namespace}.svc`;
  return ok(`${name} exists, and the cluster's DNS has a ready pod.`, `${name} 存在，集群 DNS 也有就绪的 Pod。`);
}

function withoutRule({ target: { host, path }, ingresses: [first] }: Route, state: State): Verdict {
  if (first?.printed && !first.printed.isDescribed)
    return unknown(
      `Only a row of ${keyFor(first)} is shown, without its paths.`,
      `只看到了 ${keyFor(first)} 的一行表格，其中没有路径。`,
    );
  if (first)
    return broken(
      `${keyFor(first)} has no path that fits ${path ?? '/'}.`,
      `${keyFor(first)} 里没有匹配 ${path ?? '/'} 的路径。`,
    );
  return state.isListed('Ingress') && state.has('Ingress')
    ? broken(
        `No Ingress has a rule for ${host}. Other kinds of route were not read.`,
        `没有哪个 Ingress 有 ${host} 的规则。其他类型的路由没有读取。`,
      )
    : unknown(`No Ingress for ${host} is in what was read.`, `读到的内容里没有 ${host} 的 Ingress。`);
}

export function ingressHop(route: Route, state: State): Verdict {
  const { ingress, target, legs } = route;
  if (!ingress) return withoutRule(route, state);
  const name = keyFor(ingress);
  const isForHost = (hosts: string[] = []): boolean =>
    Boolean(target.kind) ||
    !hosts.length ||
    hosts.includes(target.host) ||
    hosts.includes(target.host.replace(/^[^.]+/, '*'));
  const secrets = target.scheme === 'http' ? [] : (ingress.spec?.tls ?? []).filter(({ hosts }) => isForHost(hosts));
  const isUsed = (secret: string | undefined): boolean => secrets.some(({ secretName }) => secretName === secret);
  // A missing Service is the next hop's to tell.
  const lack = lacksOf(ingress, state).find(
    ([kind, what]) => kind === 'IngressClass' || (kind === 'Secret' && isUsed(what)),
  );
  if (lack) {
    const what = [lack[0], lack[1] ?? []].flat().join(' ');
    return (lack[2] ? unknown : broken)(`${name} lacks its ${what}.`, `${name} 缺少 ${what}。`);
  }
  const certificates = certificatesOf(ingress, state).filter(({ secretName }) => isUsed(secretName));
  const expired = certificates.find(({ isExpired }) => isExpired);
  if (expired) {
    const [secret, end] = [expired.secretName, formatTime(expired.certificate.notAfter)];
    return broken(
      `The certificate of ${name}, in Secret ${secret}, expired at ${end}.`,
      `${name} 的证书（Secret ${secret}）已于 ${end} 过期。`,
    );
  }
  const to = [...new Set(legs.map((leg) => `${leg.name}:${leg.port}`))].join(', ');
  if (!to)
    return unknown(`${name} routes it to something other than a Service.`, `${name} 把它路由到了 Service 以外的后端。`);
  return certificates.length < secrets.filter(({ secretName }) => secretName).length
    ? unknown(
        `${name} routes it to ${to}. Its certificate was not read.`,
        `${name} 把它路由到 ${to}。它的证书没有读取。`,
      )
    : ok(`${name} routes it to ${to}.`, `${name} 把它路由到 ${to}。`);
}
