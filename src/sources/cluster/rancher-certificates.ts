import type { FoundCertificate } from '../../model/certificate.js';
import { validityOf } from '../../model/certificate-dates.js';
import { present } from '../../model/lookup.js';
import type { State } from '../../model/state.js';
import { asRequestError, hasStatus } from '../../transport/kubernetes/api-error.js';
import { encodedCertificateOf, leafIn } from '../certificates/tls-secret.js';
import { type Reader, reasonOf } from './reader.js';

export const NAMESPACE = 'cattle-system';
export const INGRESS_SECRET = 'tls-rancher-ingress';
/** Rancher signs these itself as it starts, if they are missing. */
export const OWN_SECRETS = ['serving-cert', 'tls-rancher-internal'];

export const sourceOf = (secret: string): string => `secrets/${NAMESPACE}/${secret}.crt`;

export const rancherIn = (state: State) => present(state.find('Deployment', NAMESPACE, 'rancher'));

/** The first certificate in a Secret, if it has expired. */
export async function expiredIn(
  name: string,
  secret: object | undefined,
  now: number,
): Promise<FoundCertificate | undefined> {
  const leaf = await leafIn(encodedCertificateOf(secret), { source: sourceOf(name), line: 0 });
  return leaf && validityOf(leaf, now) === 'expired' ? leaf : undefined;
}

/** Where Helm installed Rancher, its certificates are only in Secrets. Their keys are dropped as they come. */
export async function readRancherCertificates(reader: Reader): Promise<void> {
  const { state, client } = reader;
  for (const name of rancherIn(state) ? [...OWN_SECRETS, INGRESS_SECRET] : []) {
    if (state.find('Secret', NAMESPACE, name) === 'absent') continue;
    const path = `/api/v1/namespaces/${NAMESPACE}/secrets/${name}`;
    const secret = await client.json<object>({ path }).catch(asRequestError);
    // That Secrets may not be read has been said already.
    const isKnown = hasStatus(secret, 404) || (hasStatus(secret, 403) && !state.isListed('Secret', NAMESPACE));
    const certificate = secret instanceof Error ? undefined : await expiredIn(name, secret, client.now);
    if (certificate) await reader.add({ type: 'certificate', certificate });
    else if (secret instanceof Error && !isKnown) await reader.skip(sourceOf(name), reasonOf(secret));
  }
}
