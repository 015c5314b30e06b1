import { MINUTE, SECOND } from '../../text/time.js';
import { isInClosingNamespace } from '../cluster/deletion.js';
import { backendsOf, certificatesFor } from '../cluster/dependencies.js';
import { eventsOf } from '../cluster/events.js';
import { deadWebhooks, unavailableApis } from '../cluster/extensions.js';
import { ISSUING } from '../cluster/new-objects.js';
import { podsLabelled } from '../cluster/selectors.js';
import { isBroken, JUST_APPLIED, podsBehind, type Service, serviceStanding } from '../cluster/services.js';
import type { KubeObject, ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';
import { labelsText, type Sign, signOn } from './sign.js';

/** A pod's labels that fit all of the selector but one, which is then the mistake. */
function nearMiss({ metadata, spec }: Service, state: State): string | undefined {
  const selector = Object.entries(spec?.selector ?? {});
  for (const [i, [key]] of selector.length > 1 ? selector.entries() : []) {
    const [pod] = podsLabelled(metadata.namespace, Object.fromEntries(selector.toSpliced(i, 1)), state);
    const value = pod?.metadata.labels?.[key];
    if (value) return `${key}=${value}`;
  }
  return undefined;
}

export const isHeadless = ({ spec }: Service): boolean => spec?.clusterIP === 'None';

/** That these have no pods at all is said by the finding about the webhook or the API, with what to do about it. */
const servicesOfExtensions = (state: State): Set<string> =>
  new Set(
    [
      ...deadWebhooks(state).map(({ service }) => service),
      ...unavailableApis(state).map(({ spec }) => spec?.service),
    ].map((service) => `${service?.namespace}/${service?.name}`),
  );

export function* servicesWithoutEndpoints(state: State): Generator<Sign> {
  for (const service of state.all('Service')) {
    const why = serviceStanding(service, state);
    // Monitoring charts make headless Services for components that may not be there.
    if (!isBroken(why) || (why === 'unmatched' && isHeadless(service)) || isInClosingNamespace(service, state))
      continue;
    if (
      why === 'unmatched' &&
      state.derive(servicesOfExtensions).has(`${service.metadata.namespace}/${service.metadata.name}`)
    )
      continue;
    const selector = labelsText(service.spec?.selector);
    const port = why === 'portless' ? service.spec?.ports?.map(({ targetPort }) => targetPort).join(', ') : undefined;
    const pods = `${why === 'unready' ? '0 ready of ' : ''}${podsBehind(service, state).length}`;
    const text = `Selector: ${selector} (pods: ${pods})${port ? ` TargetPort: ${port}` : ''} Endpoints: <none>`;
    const label = why === 'unmatched' ? nearMiss(service, state) : undefined;
    yield signOn(service, state, text, { facts: { service: service.metadata.name, why, selector, port, label } });
  }
}

/** A cloud takes minutes to build a load balancer, but says within seconds that it has begun. */
const LOAD_BALANCER = { begun: 30 * SECOND, built: 5 * MINUTE };

export function* pendingLoadBalancers(state: State): Generator<Sign> {
  for (const service of state.all('Service')) {
    const { metadata, spec, status } = service;
    if (spec?.type !== 'LoadBalancer' || status?.loadBalancer?.ingress?.length || spec.externalIPs?.length) continue;
    const hasBegun = metadata.finalizers?.length || eventsOf(service, state).length;
    const patience = hasBegun ? LOAD_BALANCER.built : LOAD_BALANCER.begun;
    if (metadata.deletionTimestamp || state.age(metadata.creationTimestamp) < patience) continue;
    yield signOn(service, state, 'Type: LoadBalancer External IP: <pending>', { facts: { service: metadata.name } });
  }
}

type Ingress = ObjectOf<'Ingress'>;
type Lack = [missing: string, target: string | undefined, confidence?: 'likely'];

const isDefaultClass = ({ metadata }: KubeObject): boolean =>
  metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true';

function classLack({ metadata, spec, status }: Ingress, state: State): Lack[] {
  // An address shows that some controller serves it, whatever its class.
  if (status?.loadBalancer?.ingress?.length || !state.isListed('IngressClass')) return [];
  const named = spec?.ingressClassName;
  if (named) return state.find('IngressClass', undefined, named) === 'absent' ? [['IngressClass', named]] : [];
  // Some controllers take the old annotation, or no class at all, and do not all write an address.
  const annotated = metadata.annotations?.['kubernetes.io/ingress.class'];
  const isKnown = annotated
    ? state.find('IngressClass', undefined, annotated) !== 'absent'
    : state.all('IngressClass').some(isDefaultClass);
  return isKnown ? [] : [['IngressClass', annotated, 'likely']];
}

function backendLacks(ingress: Ingress, state: State): Lack[] {
  return backendsOf(ingress).flatMap(({ name, port }): Lack[] => {
    const service = state.find('Service', ingress.metadata.namespace, name);
    // AWS's controller reads such a backend from an annotation.
    if (service === 'unknown' || port?.name === 'use-annotation') return [];
    if (service === 'absent') return [['Service', name]];
    const fits = service.spec?.ports?.some((one) => (port?.name ? one.name === port.name : one.port === port?.number));
    return fits || service.spec?.type === 'ExternalName' ? [] : [['Service', `${name}:${port?.name ?? port?.number}`]];
  });
}

function secretLacks({ metadata: { namespace }, spec }: Ingress, state: State): Lack[] {
  return (spec?.tls ?? []).flatMap(({ secretName }): Lack[] => {
    const isIssuing = certificatesFor(namespace, secretName, state).some(
      (one) => state.age(one.metadata.creationTimestamp) < ISSUING,
    );
    return secretName && !isIssuing && state.find('Secret', namespace, secretName) === 'absent'
      ? [['Secret', secretName]]
      : [];
  });
}

export function* ingressLacks(state: State): Generator<Sign> {
  for (const ingress of state.all('Ingress')) {
    if (state.age(ingress.metadata.creationTimestamp) < JUST_APPLIED || isInClosingNamespace(ingress, state)) continue;
    const lacks = [backendLacks, classLack, secretLacks].flatMap((lacksOf) => lacksOf(ingress, state));
    for (const [missing, target, confidence = 'confirmed' as const] of lacks)
      yield signOn(ingress, state, `${missing}: ${target ? `${target} (not found)` : '<none>'}`, {
        facts: { missing, target },
        confidence,
      });
  }
}
