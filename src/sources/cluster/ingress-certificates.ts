import { isInFocus } from '../../model/cluster/dependencies.js';
import { asRequestError, hasStatus } from '../../transport/kubernetes/api-error.js';
import { encodedCertificateOf, leafIn } from '../certificates/tls-secret.js';
import { inTurns, type Reader, reasonOf } from './reader.js';
import { pathOf } from './resources.js';

/** docs/cluster.md states this. */
const MOST_SECRETS = 100;
const AT_ONCE = 6;
const SECRETS = { kind: 'Secret', apiVersion: 'v1', plural: 'secrets', isNamespaced: true };

/** The certificates that Ingresses serve, where Secrets may be read. Their keys are dropped as they come. */
export async function readIngressCertificates(reader: Reader): Promise<void> {
  const { state, client } = reader;
  const named = state
    .all('Ingress')
    .filter((ingress) => ingress.spec?.tls && isInFocus(ingress, state))
    .flatMap(
      ({ metadata, spec }) =>
        spec?.tls?.map(({ secretName = '' }) => state.find('Secret', metadata.namespace, secretName)) ?? [],
    );
  const secrets = [...new Set(named)].filter((one) => typeof one === 'object');
  const found = await inTurns(secrets.slice(0, MOST_SECRETS), AT_ONCE, async ({ metadata: { namespace, name } }) => {
    const source = `secrets/${namespace}/${name}.crt`;
    // Rancher's own has been read.
    if (state.certificates.some((one) => one.source === source)) return {};
    const answer = await client.json<object>({ path: pathOf(SECRETS, namespace, name) }).catch(asRequestError);
    if (answer instanceof Error) return { error: hasStatus(answer, 404) ? undefined : answer };
    const leaf = await leafIn(encodedCertificateOf(answer), { source, line: 0 });
    return { certificate: leaf && { ...leaf, heldIn: { kind: 'Secret', namespace, name } } };
  });
  for (const { certificate } of found) if (certificate) await reader.add({ type: 'certificate', certificate });
  const error = found.find((one) => one.error)?.error;
  if (error) await reader.skip("Ingresses' certificates", reasonOf(error));
  else if (secrets.length > MOST_SECRETS)
    await reader.skip("Ingresses' certificates", {
      en: `${MOST_SECRETS} of ${secrets.length} were read. For the others, give -n`,
      zh: `共 ${secrets.length} 张，只读取了 ${MOST_SECRETS} 张。要看其余的，请加 -n`,
    });
}
