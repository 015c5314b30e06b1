import { DIALS } from '../../text/masking/plain-arguments.js';
import { SECOND } from '../../text/time.js';
import { isPodWell } from '../objects/health.js';
import type { KubeObject, ObjectOf, Pod } from '../objects/object-types.js';
import { containersOf } from '../objects/pod-template.js';
import { isManifest, isShown } from '../objects/shown.js';
import type { State } from '../state.js';
import { configuredAddresses, podSpecOf, serviceAt } from './addresses.js';
import { groupBy } from './grouping.js';
import { isFailing, podHealth } from './pod-health.js';
import { isSelected, ownersLabelling, podsLabelled, templateOf, type Workload } from './selectors.js';
import { workloadHealth } from './workloads.js';

export type Service = ObjectOf<'Service'>;

/**
 * - `unready`: its pods fail, or are not made
 * - `unmatched`: its selector fits no pod and no workload
 * - `portless`: its pods have no port of the name that it targets
 * - `empty`: it is shown to have no endpoints, and too little of its pods is shown to say why
 * - `idle`: its workload is scaled to zero, or it has no selector and nobody has given it an endpoint
 */
export type ServiceHealth =
  'serving' | 'starting' | 'unknown' | 'idle' | 'unready' | 'unmatched' | 'portless' | 'empty';

/** Objects that are applied together may be read apart. */
export const JUST_APPLIED = 3 * SECOND;

const slicesByService = (state: State) =>
  groupBy(
    state.all('EndpointSlice'),
    ({ metadata }) => `${metadata.namespace}/${metadata.labels?.['kubernetes.io/service-name']}`,
  );

export const podsBehind = ({ metadata, spec }: Service, state: State): Pod[] =>
  podsLabelled(metadata.namespace, spec?.selector ?? {}, state).filter(
    ({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed',
  );

export const ownersBehind = ({ metadata, spec }: Service, state: State): KubeObject[] =>
  ownersLabelling(metadata.namespace, spec?.selector ?? {}, state);

/** `Kind namespace`, wherever a list shows a pod or a Deployment without the labels that a Service would select. */
function unlabelled(state: State): Set<string> {
  const hidden = [...state.all('Pod'), ...state.all('Deployment')].filter(
    (one) => !isShown(one, (one.kind === 'Pod' ? one : templateOf(one))?.metadata?.labels),
  );
  return new Set(hidden.map(({ kind, metadata }) => `${kind} ${metadata.namespace}`));
}

export function serviceHealth(service: Service, state: State): ServiceHealth {
  const { metadata, spec } = service;
  const { namespace } = metadata;
  if (spec?.type === 'ExternalName') return 'serving';
  if (isManifest(service)) return 'unknown';
  const slices = state.derive(slicesByService).get(`${namespace}/${metadata.name}`) ?? [];
  const ready = slices.filter(({ endpoints }) => endpoints?.some(({ conditions }) => conditions?.ready !== false));
  if (ready.length)
    return spec?.ports?.length && ready.every((one) => isShown(one, one.ports) && !one.ports?.length)
      ? 'portless'
      : 'serving';
  if (metadata.deletionTimestamp || state.age(metadata.creationTimestamp) < JUST_APPLIED) return 'starting';
  if (!isShown(service, spec?.selector)) return 'unknown';
  const areSlicesShown = slices.every((one) => isShown(one, one.endpoints));
  if (!Object.keys(spec?.selector ?? {}).length)
    return state.isListed('EndpointSlice', namespace) && areSlicesShown ? 'idle' : 'unknown';
  const isShownEmpty = slices.some(({ printed, endpoints }) => printed && endpoints);
  const areAllKnown = (kind: string): boolean =>
    state.isListed(kind, namespace) && !state.derive(unlabelled).has(`${kind} ${namespace}`);
  if (!areAllKnown('Pod') && !isShownEmpty) return 'unknown';
  const pods = podsBehind(service, state);
  const isByName = spec?.ports?.length && spec.ports.every(({ targetPort }) => typeof targetPort === 'string');
  if (pods.some((pod) => isPodWell(pod) && !pod.metadata.deletionTimestamp))
    return isShownEmpty && isByName ? 'portless' : 'serving';
  if (pods.some((pod) => isFailing(pod, state))) return 'unready';
  if (pods.length)
    return pods.every((pod) => podHealth(pod, state) === 'unknown') && isShownEmpty ? 'empty' : 'starting';
  const owners = ownersBehind(service, state);
  if (!owners.length)
    return areAllKnown('Pod') && areAllKnown('Deployment') ? 'unmatched' : isShownEmpty ? 'empty' : 'unknown';
  const healths = owners.flatMap((one) => (one.kind.endsWith('Job') ? [] : workloadHealth(one as Workload, state)));
  if (healths.includes('stalled')) return 'unready';
  if (healths.includes('unknown')) return isShownEmpty ? 'empty' : 'unknown';
  return healths.includes('rolling') ? 'starting' : 'idle';
}

export const isBroken = (health: ServiceHealth): boolean =>
  ['unready', 'unmatched', 'portless', 'empty'].includes(health);

const HOST = /[a-z0-9][a-z0-9.-]{0,252}/g;
/** In a log, a word is taken for a host only where it stands as one. */
const HOST_IN_LOG =
  /(?:\/\/|@|\b(?:lookup|host|address|resolve|name|service):? ["']?)([a-z0-9][a-z0-9.-]{0,252})|(?<![\w.-])([a-z0-9][a-z0-9.-]{0,252})(?::\d{2,5}\b|(?<=\.svc|\.local))/g;
const WITHHELD = /\[masked\]| #[0-9a-f]{1,4}\b/g;
const ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b/g;

const hostsIn = (text: string): string[] => [
  ...[...text.matchAll(HOST_IN_LOG)].map(([, one, other]) => (one ?? other) as string),
  ...(text.match(ADDRESS) ?? []),
];

/** The host names in a pod's or a template's variables, commands and log. */
export function hostsNamedBy(owner: KubeObject, state: State): string[] {
  const { namespace, name } = owner.metadata;
  const hosts = containersOf(podSpecOf(owner)).flatMap(({ env = [], command = [], args = [], readinessProbe }) => {
    const line = [...command, ...args, ...(readinessProbe?.exec?.command ?? [])].join(' ').replace(WITHHELD, '');
    return [
      ...(DIALS.test(line) ? (line.match(HOST) ?? []) : hostsIn(line)),
      ...env.flatMap(({ name, value = '' }) =>
        /host|addr|serv|backend|upstream|endpoint/i.test(name) ? [value, ...hostsIn(value)] : hostsIn(value),
      ),
    ];
  });
  const log = owner.kind === 'Pod' ? state.logTails.get(`${namespace}/${name}`) : undefined;
  const configured = configuredAddresses(owner, state).map(({ host }) => host);
  return [...new Set([...hosts, ...configured, ...hostsIn(log ?? '')])];
}

/** Whether the Service selects this pod, or this workload's pods. */
export function leadsTo({ metadata, spec }: Service, owner: KubeObject): boolean {
  const labels = (owner.kind === 'Pod' ? owner : templateOf(owner))?.metadata?.labels;
  const matchLabels = spec?.selector;
  return metadata.namespace === owner.metadata.namespace && Boolean(matchLabels) && isSelected(labels, { matchLabels });
}

/** The Services that a pod or a workload calls, apart from its own. */
export function servicesCalledBy(caller: KubeObject, state: State): Service[] {
  const own = caller.metadata.namespace;
  const services = hostsNamedBy(caller, state).flatMap((host) => serviceAt(host, own, state) ?? []);
  return [...new Set(services)].filter((service) => !leadsTo(service, caller));
}

export const isHeadless = ({ spec }: Service): boolean => spec?.clusterIP === 'None';
