import { serviceAt } from '../../model/cluster/addresses.js';
import { objectsIn, objectsNamed } from '../../model/cluster/named.js';
import { podsOf } from '../../model/cluster/owners.js';
import { templateOf } from '../../model/cluster/selectors.js';
import { podsBehind, type Service } from '../../model/cluster/services.js';
import { type Lookup, present } from '../../model/lookup.js';
import { isKind, type KubeObject, type Pod, subjectFor } from '../../model/objects/object-types.js';
import { labelsOf } from '../../model/reach/backends.js';
import { dnsServiceOf } from '../../model/reach/connections.js';
import type { Ingress } from '../../model/reach/ingresses.js';
import type { State } from '../../model/state.js';
import type { Focus } from '../../model/survey.js';
import { InputError } from '../../text/input-error.js';
import type { Target } from './target.js';

export interface Question {
  target: Target;
  /** The client, as `KIND/NAME` or `KIND/NAMESPACE/NAME`. */
  from?: string | undefined;
  namespace?: string | undefined;
}

/** A Service on the way, and the port of it that is asked for; by default, all. */
export interface Leg {
  name: string;
  namespace: string | undefined;
  service: Lookup<Service>;
  port: number | string | undefined;
}

/** The objects that a question comes down to. */
export interface Route {
  target: Target;
  /** `name` is resolved by the cluster's DNS, and `ingress` by DNS outside it. */
  by: 'name' | 'address' | 'ingress';
  /** One of its pods, where it has any. */
  client: KubeObject | undefined;
  clientPods: Pod[];
  /** Those with a rule for the host, and the one that takes the request. */
  ingresses: Ingress[];
  ingress?: Ingress | undefined;
  legs: Leg[];
}

function theOnly<O extends KubeObject>(objects: readonly O[]): O | undefined {
  const [first] = objects;
  if (!first || objects.length === 1) return first;
  const places = objects.slice(0, 8).map(({ metadata }) => metadata.namespace);
  const what = `${first.kind} ${first.metadata.name}`;
  throw new InputError({
    en: `There is a ${what} in several namespaces: ${places.join(', ')}. Choose one with -n.`,
    zh: `多个命名空间里都有 ${what}：${places.join('、')}。请用 -n 指定一个。`,
  });
}

function clientOf({ from, namespace }: Question, state: State): KubeObject | undefined {
  if (from === undefined) return undefined;
  const [kind, own, name] = from.split('/');
  const all = name ? objectsNamed(`${kind}/${name}`, own, state) : objectsNamed(from, undefined, state);
  const near = objectsIn(all, namespace);
  const client = theOnly(near.length ? near : all) as KubeObject;
  if (isKind(client, 'Pod') || templateOf(client) || /Set$|Job$|^Deployment$/.test((client as KubeObject).kind))
    return client;
  throw new InputError({
    en: '--from takes a pod or a workload, such as deployment/api.',
    zh: '--from 只能是 Pod 或工作负载，如 deployment/api。',
  });
}

const isHostOf = (pattern: string | undefined, host: string): boolean =>
  pattern === host || pattern === host.replace(/^[^.]+/, '*');

/** A controller may read any other kind of path as a pattern, so only its plain start is compared. */
function fits(path: string, { path: own = '/', pathType }: { path?: string; pathType?: string }): boolean {
  if (pathType === 'Exact') return path === own;
  if (pathType === 'Prefix') return `${path}/`.startsWith(own.replace(/\/?$/, '/'));
  return path.startsWith(own.replace(/^\^/, '').replace(/\/?[(*[.].*/, ''));
}

function routeThrough(ingresses: Ingress[], target: Target, state: State): Pick<Route, 'ingress' | 'legs'> {
  const { host, path, kind } = target;
  const rules = ingresses.flatMap((ingress) => (ingress.spec?.rules ?? []).map((rule) => ({ ingress, rule })));
  const ofHost = [
    (one?: string) => Boolean(kind) || one === host,
    (one?: string) => isHostOf(one, host),
    (one?: string) => !one,
  ]
    .map((isIt) => rules.filter(({ rule }) => isIt(rule.host)))
    .find((some) => some.length);
  const paths = (ofHost ?? []).flatMap(
    ({ ingress, rule }) => rule.http?.paths.map((one) => ({ ...one, ingress })) ?? [],
  );
  const weight = (one: (typeof paths)[number]): number =>
    2 * (one.path?.length ?? 0) + Number(one.pathType === 'Exact');
  const chosen = path
    ? paths
        .filter((one) => fits(path, one))
        .sort((a, b) => weight(b) - weight(a))
        .slice(0, 1)
    : paths;
  const defaults = ingresses.flatMap((ingress) =>
    ingress.spec?.defaultBackend ? { ingress, backend: ingress.spec.defaultBackend } : [],
  );
  const taken = chosen.length ? chosen : defaults.slice(0, 1);
  const legs = taken.flatMap(
    ({
      ingress: {
        metadata: { namespace },
      },
      backend: { service },
    }): Leg[] => {
      const port = service?.port?.name ?? service?.port?.number;
      // AWS's controller reads such a backend from an annotation.
      if (!service || port === 'use-annotation') return [];
      return [{ name: service.name, namespace, port, service: state.find('Service', namespace, service.name) }];
    },
  );
  return { ingress: taken[0]?.ingress, legs };
}

function legTo({ target, namespace: asked }: Question, client: KubeObject | undefined, state: State): Leg | undefined {
  const { host, port, kind } = target;
  const [name = '', qualifier, rest] = host.replace(/\.svc(?:\..*)?$/, '').split('.');
  // A client's short name is looked up in the client's own namespace, whatever -n says.
  const own = kind ? asked : (client?.metadata.namespace ?? asked);
  const namesakes = objectsIn(state.all('Service'), qualifier ?? own).filter(({ metadata }) => metadata.name === name);
  const service =
    serviceAt(host, own ?? client?.metadata.namespace, state) ?? (rest === undefined ? theOnly(namesakes) : undefined);
  if (service) return { name: service.metadata.name, namespace: service.metadata.namespace, service, port };
  const isOurs =
    !qualifier || /\.svc(?:\.|$)/.test(host) || (!rest && present(state.find('Namespace', undefined, qualifier)));
  const namespace = qualifier ?? own;
  return isOurs ? { name, namespace, service: state.find('Service', namespace, name), port } : undefined;
}

/** It throws an `InputError` where the question is ambiguous, or names a client or an Ingress that is not there. */
export function routeOf(question: Question, state: State): Route {
  const { target, namespace } = question;
  const asker = clientOf(question, state);
  const pods = asker && (isKind(asker, 'Pod') ? [asker] : podsOf(asker, state));
  const clientPods = (pods ?? []).filter(({ status }) => pods?.length === 1 || status?.phase === 'Running');
  const start = { target, client: clientPods.find((pod) => labelsOf(pod)) ?? asker, clientPods, ingresses: [] };
  const all = state.all('Ingress');
  const named =
    target.kind === 'Ingress'
      ? [theOnly(objectsNamed(`ingress/${target.host}`, namespace, state)) as Ingress]
      : all.filter(({ spec }) => !target.kind && spec?.rules?.some(({ host }) => isHostOf(host, target.host)));
  const isAddress = /^[\d.]+$|:/.test(target.host);
  const leg = named.length ? undefined : legTo(question, asker, state);
  if (leg && !(isAddress && typeof leg.service === 'string'))
    return { ...start, by: isAddress ? 'address' : 'name', legs: [leg] };
  const forAnyHost = all.filter(({ spec }) => spec?.rules?.some(({ host }) => !host) ?? spec?.defaultBackend);
  const isAt = ({ status }: Ingress) => status?.loadBalancer?.ingress?.some(({ ip }) => ip === target.host);
  const ingresses = named.length ? named : objectsIn(forAnyHost, namespace).filter((one) => !isAddress || isAt(one));
  if (isAddress && !ingresses.length) return { ...start, by: 'address', legs: [] };
  return { ...start, by: 'ingress', ingresses, ...routeThrough(ingresses, target, state) };
}

export const servicesOn = ({ legs }: Route): Service[] => legs.flatMap(({ service }) => present(service) ?? []);

export const podsAtEnd = (route: Route, state: State): Pod[] =>
  servicesOn(route).flatMap((service) => podsBehind(service, state));

/** The pods that program Services on the client's nodes; on every node, if no client is named. */
export function proxiesOn({ clientPods }: Route, state: State): Pod[] {
  const nodes = new Set(clientPods.map(({ spec }) => spec?.nodeName));
  return state
    .all('Pod')
    .filter(({ metadata }) => metadata.namespace === 'kube-system' && /^kube-proxy-/.test(metadata.name))
    .filter(({ spec }) => !nodes.size || nodes.has(spec?.nodeName));
}

/** All on the way, so that the report holds the findings about it and no others. */
export function focusOf(route: Route, state: State): Focus {
  const { client, ingress, by, legs } = route;
  const dns = by === 'name' ? dnsServiceOf(state) : undefined;
  const objects = [...servicesOn(route), client, ingress, dns, ...proxiesOn(route, state)];
  const connections = legs.flatMap(({ service, port }) => {
    if (!client || by === 'ingress' || typeof service === 'string') return [];
    const number = typeof port === 'string' ? service.spec?.ports?.find(({ name }) => name === port)?.port : port;
    return { from: subjectFor(client), to: subjectFor(service), port: number, isByName: by === 'name' };
  });
  return { objects: objects.flatMap((one) => (one ? subjectFor(one) : [])), connections };
}
