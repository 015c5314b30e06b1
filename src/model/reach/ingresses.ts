import { validityOf } from '../certificate-dates.js';
import { backendsOf, certificatesFor } from '../cluster/dependencies.js';
import { groupBy } from '../cluster/grouping.js';
import { ISSUING } from '../cluster/new-objects.js';
import { keyOf } from '../cluster/owners.js';
import type { KubeObject, ObjectOf } from '../objects/object-types.js';
import { isManifest, isShown } from '../objects/shown.js';
import type { State } from '../state.js';

export type Ingress = ObjectOf<'Ingress'>;
type Lack = [missing: string, target: string | undefined, confidence?: 'likely'];

const isDefaultClass = ({ metadata }: KubeObject): boolean =>
  metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true';

function classLack(ingress: Ingress, state: State): Lack[] {
  const { metadata, spec, status } = ingress;
  if (!isShown(ingress, status?.loadBalancer)) return [];
  // An address shows that some controller serves it, whatever its class.
  if (status?.loadBalancer?.ingress?.length || !state.isListed('IngressClass')) return [];
  const named = spec?.ingressClassName;
  if (named) return state.find('IngressClass', undefined, named) === 'absent' ? [['IngressClass', named]] : [];
  // Tables show neither the old annotation nor which class is the default.
  if (ingress.printed || state.all('IngressClass').some(({ printed }) => printed)) return [];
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
    // A row shows no names of ports.
    if (
      isManifest(service) ||
      !isShown(service, service.spec?.ports) ||
      (port?.name && service.printed && !service.printed.isDescribed)
    )
      return [];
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

export const lacksOf = (ingress: Ingress, state: State): Lack[] =>
  [backendLacks, classLack, secretLacks].flatMap((lacks) => lacks(ingress, state));

const certificatesBySecret = (state: State) => groupBy(state.certificates, ({ heldIn }) => heldIn && keyOf(heldIn));

/** The certificates that an Ingress serves, as far as their Secrets were read. */
export function certificatesOf({ metadata: { namespace }, spec }: Ingress, state: State) {
  // A dump with pods in it shows when it was made. An Ingress and a Secret alone do not.
  const now = state.survey || state.has('Pod') ? state.now : state.clock;
  return (spec?.tls ?? []).flatMap(({ secretName = '', hosts = [] }) => {
    const [certificate] =
      state.derive(certificatesBySecret).get(keyOf({ kind: 'Secret', namespace, name: secretName })) ?? [];
    return certificate ? { certificate, secretName, hosts, isExpired: validityOf(certificate, now) === 'expired' } : [];
  });
}
