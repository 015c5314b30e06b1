// The hops from a Service to its pods. Each puts into words what the rules' own checks conclude.
import type { ServicePort } from 'kubernetes-types/core/v1.js';
import { objectsIn } from '../../model/cluster/named.js';
import { keyFor, keyOf, topOwnerOf } from '../../model/cluster/owners.js';
import { isHeadless, podsBehind, type Service, serviceHealth } from '../../model/cluster/services.js';
import { labelsText } from '../../model/cluster/wording.js';
import { isPodWell } from '../../model/objects/health.js';
import { isKind, type KubeObject } from '../../model/objects/object-types.js';
import { isShown } from '../../model/objects/shown.js';
import { backendsBehind } from '../../model/reach/backends.js';
import { attemptOn, verdictOn } from '../../model/reach/connections.js';
import { emptinessOf } from '../../model/reach/dead-services.js';
import { listenerAt, socketsOf } from '../../model/reach/listeners.js';
import type { Denial } from '../../model/reach/policies.js';
import { numberIn, portVerdict, protocolOf, targetOf } from '../../model/reach/ports.js';
import type { State } from '../../model/state.js';
import { didYouMean } from '../../text/nearest.js';
import type { Leg } from './route.js';
import { broken, ok, unknown, type Verdict } from './verdict.js';

export function noService({ name, namespace }: Leg, state: State): Verdict {
  const all = state.all('Service');
  const elsewhere = all
    .filter(({ metadata }) => metadata.name === name)
    .map(({ metadata }) => `${name}.${metadata.namespace}`);
  const hint = elsewhere[0]
    ? { en: ` There is ${elsewhere[0]}.`, zh: `存在的是 ${elsewhere[0]}。` }
    : didYouMean(
        name,
        objectsIn(all, namespace).map(({ metadata }) => metadata.name),
      );
  const what = keyOf({ kind: 'Service', namespace, name });
  return broken(`There is no ${what}.${hint.en}`, `${what} 不存在。${hint.zh}`);
}

/** The ports that a leg means. Of a number that is offered by two protocols, a client most likely speaks TCP. */
export function portsOf(service: Service, asked: Leg['port']): ServicePort[] {
  const all = service.spec?.ports ?? [];
  const meant = all.filter(
    ({ port, name, nodePort }) => port === asked || name === asked || (nodePort && nodePort === asked),
  );
  return asked === undefined
    ? all
    : meant.sort((a, b) => Number(protocolOf(b) === 'TCP') - Number(protocolOf(a) === 'TCP')).slice(0, 1);
}

export function serviceHop(leg: Leg, state: State): Verdict {
  const { service, port } = leg;
  if (service === 'absent') return noService(leg, state);
  if (service === 'unknown')
    return unknown(`Service ${leg.name} is not in what was read.`, `读到的内容里没有 Service ${leg.name}。`);
  const [name, { type, externalName, ports } = {}] = [keyFor(service), service.spec];
  if (type === 'ExternalName')
    return unknown(`${name} is only another name for ${externalName}.`, `${name} 只是 ${externalName} 的别名。`);
  if (!isShown(service, ports) || (typeof port === 'string' && service.printed && !service.printed.isDescribed))
    return unknown(`The ports of ${name} are not shown.`, `没有看到 ${name} 的端口。`);
  const meant = portsOf(service, port);
  const listed = (meant.length ? meant : (ports ?? [])).map((one) => `${one.port}/${protocolOf(one)}`).join(', ');
  if (isHeadless(service))
    return ok(
      `${name} is headless: its name gives the pods' addresses.`,
      `${name} 是 headless Service，域名直接解析到 Pod 的地址。`,
    );
  return meant.length
    ? ok(`${name} offers ${listed}.`, `${name} 提供 ${listed}。`)
    : broken(`${name} has no port ${port}. It offers ${listed}.`, `${name} 没有 ${port} 端口，它提供的是 ${listed}。`);
}

export function endpointsHop(service: Service, state: State): Verdict {
  const { why, nearMiss, scaled } = emptinessOf(service, state) ?? {};
  const selector = labelsText(service.spec?.selector);
  const pods = podsBehind(service, state);
  if (scaled) return broken(`${keyFor(scaled)} is scaled to zero.`, `${keyFor(scaled)} 已缩容到 0。`);
  if (nearMiss) {
    const [{ asked, label }, owner] = [nearMiss, keyOf(nearMiss.owner)];
    return broken(
      `It selects ${asked}, and the pods of ${owner} have ${label ?? 'no such label'}.`,
      `它选择的是 ${asked}，而 ${owner} 的 Pod ${label ? `的标签是 ${label}` : '没有这个标签'}。`,
    );
  }
  if (why === 'unmatched') return broken(`No pod has the labels ${selector}.`, `没有 Pod 带有标签 ${selector}。`);
  if (why === 'portless')
    return broken('No pod has a port of the name that it targets.', '没有 Pod 带有它所指向的端口名。');
  const health = serviceHealth(service, state);
  if (health === 'unknown') return unknown('Its endpoints and pods are not shown.', '没有看到它的 endpoint 和 Pod。');
  if (health === 'serving') {
    const ready = pods.filter(isPodWell).length;
    return ready
      ? ok(`${ready} of ${pods.length} pods are ready.`, `${pods.length} 个 Pod 中有 ${ready} 个就绪。`)
      : ok('It has a ready endpoint.', '它有就绪的 endpoint。');
  }
  if (health === 'starting') return broken('No pod is ready yet; they are starting.', 'Pod 还在启动，尚未就绪。');
  return pods.length
    ? broken(`0 of ${pods.length} pods are ready.`, `${pods.length} 个 Pod 都未就绪。`)
    : broken('It has no ready endpoint.', '它没有就绪的 endpoint。');
}

export function portHop(service: Service, port: ServicePort, state: State): Verdict {
  const verdict = portVerdict(service, port, state);
  const [own, target] = [port.port, `${targetOf(service, port)}/${protocolOf(port)}`];
  if (verdict === 'offered')
    return ok(`Port ${own} goes to ${target}, which the pods offer.`, `${own} 端口转发到 ${target}，Pod 提供该端口。`);
  if (verdict === 'unknown')
    return unknown(
      `No pod's ports are known to compare with port ${own}.`,
      `不知道 Pod 的端口，无法与 ${own} 端口比对。`,
    );
  if (verdict === 'undeclared')
    return unknown(
      `Port ${own} goes to ${target}, which no container declares. One may serve it all the same.`,
      `${own} 端口转发到 ${target}，没有容器声明该端口，但程序仍可能在监听它。`,
    );
  const offered = verdict.offered.join(', ');
  return broken(
    `Port ${own} goes to ${target}, but the pods offer ${offered}.`,
    `${own} 端口转发到 ${target}，但 Pod 提供的是 ${offered}。`,
  );
}

export function listenerHops(service: Service, port: ServicePort, state: State): Verdict[] {
  const backends = backendsBehind(service, state).filter((one) => isKind(one, 'Pod'));
  return backends.map((pod) => {
    const [number, protocol] = [numberIn(pod, targetOf(service, port)), protocolOf(port)];
    const listener = number === undefined ? 'unknown' : listenerAt(pod, number, protocol, state);
    const [owner, at] = [keyOf(topOwnerOf(pod, state)), `${number}/${protocol}`];
    const sockets = socketsOf(pod, state);
    const address = sockets?.find((one) => one.port === number)?.loopback;
    if (listener === 'open') return ok(`${owner} listens on ${at}.`, `${owner} 正在监听 ${at}。`);
    if (listener === 'closed')
      return broken(`Nothing listens on ${at} in ${owner}.`, `${owner} 里没有程序监听 ${at}。`);
    if (listener === 'loopback')
      return broken(`${owner} listens on ${at} only at ${address}.`, `${owner} 只在 ${address} 上监听 ${at}。`);
    const node = pod.spec?.nodeName;
    return sockets || !node || state.hosts.get(node)?.podNetworks
      ? unknown(
          `The node's sockets do not show whether ${owner} takes this port.`,
          `从节点的套接字看不出 ${owner} 是否接收该端口的连接。`,
        )
      : unknown(
          `Only the pod's node shows what listens. Run this on ${node}, with sudo.`,
          `只有在 Pod 所在节点上才能看到监听情况。请在 ${node} 上用 sudo 运行本命令。`,
        );
  });
}

export function deniedBy({ direction, policies }: Denial, destination: string, port: string): Verdict {
  const names = policies
    .slice(0, 3)
    .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)
    .join(', ');
  const way = direction.toLowerCase();
  return broken(
    `NetworkPolicy ${names} allows no ${way} for this connection to ${destination} on ${port}.`,
    `NetworkPolicy ${names} 的 ${way} 规则没有放行到 ${destination}（${port}）的这条连接。`,
  );
}

export function policyHop(service: Service, port: ServicePort, client: KubeObject | undefined, state: State): Verdict {
  const attempt = attemptOn(service, port, client, state);
  const verdict = verdictOn(attempt, state);
  if (typeof verdict === 'object')
    return deniedBy(verdict, attempt.destination, `${attempt.connections[0]?.port ?? port.port}/${protocolOf(port)}`);
  if (verdict === 'allowed')
    return client
      ? ok('No NetworkPolicy denies it.', '没有 NetworkPolicy 拦截这条连接。')
      : ok(
          "No NetworkPolicy keeps it out of the pods. A client's own are judged with --from.",
          '没有 NetworkPolicy 阻止流量进入这些 Pod。客户端一侧的策略需加 --from 才会检查。',
        );
  return !client && state.has('NetworkPolicy') && attempt.connections.some(({ to }) => to.object)
    ? unknown(
        'It depends on the client. Name it, or the ingress controller, with --from.',
        '取决于客户端是谁。请用 --from 指定客户端或 Ingress 控制器。',
      )
    : unknown('The policies and pods that were read do not decide it.', '根据读到的策略和 Pod 无法判断。');
}
