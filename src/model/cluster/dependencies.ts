import { type Lookup, present } from '../lookup.js';
import {
  conditionOf,
  isKind,
  type KubeObject,
  type ObjectOf,
  type Pod,
  qualifiedKind,
} from '../objects/object-types.js';
import { provisioningWith } from '../rancher/provisioning.js';
import type { Subject } from '../record.js';
import type { State } from '../state.js';
import { holdersOf, usersOf, webhooksBlocking } from './deletion.js';
import { deadWebhooks, serviceOf, unavailableApis, type WebhookConfiguration } from './extensions.js';
import { groupBy } from './grouping.js';
import { contentOf, partsOf, podsOf, podsOn, topOwnerOf } from './owners.js';
import { podHealth } from './pod-health.js';
import { templateOf, type Workload } from './selectors.js';
import { ownersBehind, podsBehind, type Service, servicesCalledBy } from './services.js';
import { refusalOf } from './workloads.js';

export type ManagedCertificate = ObjectOf<'Certificate.cert-manager.io'>;

const found = (...lookups: (Lookup<KubeObject> | undefined)[]): KubeObject[] =>
  lookups.filter((one) => typeof one === 'object');

export function backendsOf({ spec }: ObjectOf<'Ingress'>) {
  const paths = (spec?.rules ?? []).flatMap(({ http }) => http?.paths ?? []);
  return [spec?.defaultBackend, ...paths.map(({ backend }) => backend)].flatMap((backend) => backend?.service ?? []);
}

const certificatesBySecret = (state: State) =>
  groupBy(
    state.all('Certificate.cert-manager.io'),
    ({ metadata, spec }) => `${metadata.namespace}/${spec?.secretName}`,
  );

/** The cert-manager Certificates that are to write this Secret. */
export const certificatesFor = (namespace: string | undefined, secret: string | undefined, state: State) =>
  state.derive(certificatesBySecret).get(`${namespace}/${secret}`) ?? [];

/** Undefined for an issuer that is not cert-manager's own. */
export function issuerOf({ metadata, spec }: ManagedCertificate): Subject | undefined {
  const { name, kind = 'Issuer', group = 'cert-manager.io' } = spec?.issuerRef ?? {};
  if (!name || (group && group !== 'cert-manager.io')) return undefined;
  return {
    kind: `${kind || 'Issuer'}.cert-manager.io`,
    name,
    namespace: kind === 'ClusterIssuer' ? undefined : metadata.namespace,
  };
}

function needsOfPod(pod: Pod, state: State): KubeObject[] {
  const { namespace } = pod.metadata;
  const volumes = (pod.spec?.volumes ?? []).flatMap(({ persistentVolumeClaim: claim, secret }) => [
    ...found(claim && state.find('PersistentVolumeClaim', namespace, claim.claimName)),
    ...certificatesFor(namespace, secret?.secretName, state),
  ]);
  return [
    ...found(state.find('Node', undefined, pod.spec?.nodeName ?? '')),
    ...volumes,
    ...servicesCalledBy(pod, state),
  ];
}

const withBackends = (service: Service | undefined, state: State): KubeObject[] =>
  service ? [service, ...podsBehind(service, state), ...ownersBehind(service, state)] : [];

function needsOfWebhooks({ webhooks = [] }: WebhookConfiguration, state: State): KubeObject[] {
  const services = webhooks.map(
    ({ clientConfig: { service } }) => service && present(state.find('Service', service.namespace, service.name)),
  );
  return [...new Set(services)].flatMap((service) => withBackends(service, state));
}

function needsByKind(object: KubeObject, state: State): KubeObject[] {
  const { namespace } = object.metadata;
  if (isKind(object, 'Pod')) return needsOfPod(object, state);
  if (isKind(object, 'Service')) return withBackends(object, state).slice(1);
  if (isKind(object, 'APIService')) return withBackends(serviceOf(object, state), state);
  if (isKind(object, 'Namespace')) return holdersOf(object, state);
  if (isKind(object, 'Ingress'))
    return [
      ...found(...backendsOf(object).map(({ name }) => state.find('Service', namespace, name))),
      ...(object.spec?.tls ?? []).flatMap(({ secretName }) => certificatesFor(namespace, secretName, state)),
    ];
  if (isKind(object, 'HorizontalPodAutoscaler')) {
    const { kind = '', name = '' } = object.spec?.scaleTargetRef ?? {};
    const metrics = unavailableApis(state).filter(({ spec }) => spec?.group?.endsWith('metrics.k8s.io'));
    return [...found(state.find(kind, namespace, name)), ...metrics];
  }
  if (isKind(object, 'Certificate.cert-manager.io')) {
    const issuer = issuerOf(object);
    return found(issuer && state.findSubject(issuer));
  }
  if ((object as KubeObject).kind.endsWith('WebhookConfiguration')) return needsOfWebhooks(object, state);
  // A workload lacks what its unwell pods lack, or the webhook without which it can make none.
  const refusal = /^(?:Deployment|StatefulSet|DaemonSet)$/.test(qualifiedKind(object))
    ? refusalOf(object as Workload, state)
    : undefined;
  return [
    ...podsOf(object, state).flatMap((pod) => (podHealth(pod, state) === 'well' ? [] : needsOfPod(pod, state))),
    ...deadWebhooks(state).flatMap(({ webhook, configuration }) =>
      refusal?.includes(`"${webhook.name}"`) ? configuration : [],
    ),
  ];
}

/** The objects without which this one cannot work, or cannot finish being deleted. */
export function needsOf(object: KubeObject, state: State): KubeObject[] {
  const isHeld = object.metadata.deletionTimestamp && object.metadata.finalizers?.length;
  const users = isHeld && object.kind === 'PersistentVolumeClaim' ? usersOf(object, state) : [];
  return [...new Set([...needsByKind(object, state), ...users, ...(isHeld ? webhooksBlocking(object, state) : [])])];
}

function findFocus(state: State): Set<KubeObject> | undefined {
  const { namespace, objects } = state.focus ?? {};
  if (!objects && !namespace) return undefined;
  const asked = found(
    ...(objects ?? [{ kind: 'Namespace', name: namespace as string }]).map((one) => state.findSubject(one)),
  );
  const inside = (one: KubeObject): KubeObject[] =>
    one.kind === 'Namespace'
      ? contentOf(one.metadata.name, state)
      : one.kind === 'Node'
        ? podsOn(one.metadata.name, state)
        : [];
  // What an operator made for its resource.
  const madeFor = ({ metadata: { uid, namespace } }: KubeObject): KubeObject[] =>
    contentOf(namespace ?? '', state).filter(({ metadata }) =>
      metadata.ownerReferences?.some((one) => one.uid === uid),
    );
  const focus = new Set([
    ...asked,
    ...asked.flatMap(inside),
    ...asked.flatMap(madeFor),
    ...asked.flatMap((one) => provisioningWith(one, state)?.parts ?? []),
    ...(objects ? [] : contentOf(namespace as string, state)),
  ]);
  let hasNodes = false;
  for (const object of focus) {
    const calls = templateOf(object) ? servicesCalledBy(object, state) : [];
    for (const one of [...partsOf(object, state), ...needsOf(object, state), ...calls]) focus.add(one);
    if (hasNodes || conditionOf(object, 'PodScheduled')?.status !== 'False') continue;
    hasNodes = true;
    for (const node of state.all('Node')) focus.add(node);
  }
  // A pod's workload is in focus, and its sister pods are not.
  for (const pod of asked) for (const owner of found(state.findSubject(topOwnerOf(pod, state)))) focus.add(owner);
  return focus;
}

/** Whether the user asked about this object, or about one that depends on it. */
export const isInFocus = (object: KubeObject, state: State): boolean => state.derive(findFocus)?.has(object) ?? true;
