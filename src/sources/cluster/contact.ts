import type { FoundCertificate } from '../../model/certificate.js';
import { validityOf } from '../../model/certificate-dates.js';
import { DAY } from '../../text/time.js';
import type { RequestError } from '../../transport/kubernetes/api-error.js';
import { hostOf, portOf } from '../../transport/kubernetes/proxy.js';
import { addressOf } from '../../transport/kubernetes/target.js';
import { certificatesIn } from '../certificates/certificates.js';
import { failureOf, type Reader } from './reader.js';

/** Certificates made for less than this are renewed by a program, and are always near their end. */
const SHORT_LIVED = 100 * DAY;

export function begin(reader: Reader): Promise<void> {
  const { target, now } = reader.client;
  return reader.add({
    type: 'start',
    context: target.context,
    server: addressOf(target),
    time: now,
    clock: Date.now(),
  });
}

/** The two certificates that a client gets to see: the server's and its own. */
async function certificatesSeen({ client }: Reader): Promise<FoundCertificate[]> {
  const { served } = client.dialer;
  const [own] = certificatesIn((await client.credentials()).cert ?? '').found;
  return [
    ...(own ? [{ ...own, source: `kubeconfig (${client.target.context})`, line: 0 }] : []),
    ...(served ? [{ ...served, source: addressOf(client.target), line: 0 }] : []),
  ];
}

export async function noteCertificates(reader: Reader): Promise<void> {
  for (const certificate of await certificatesSeen(reader)) {
    const isLasting = certificate.notAfter - certificate.notBefore > SHORT_LIVED;
    if (isLasting && validityOf(certificate, Date.now()) === 'expiring')
      await reader.add({ type: 'certificate', certificate });
  }
}

/** When the API server cannot be read, why not is all the evidence there is. */
export async function noteUnreachable(reader: Reader, error: RequestError): Promise<void> {
  const { target, dialer } = reader.client;
  const proxy = target.proxy && `${hostOf(target.proxy)}:${portOf(target.proxy)}`;
  const failure = failureOf(error);
  const probe = {
    of: 'server',
    url: addressOf(target),
    name: dialer.serverName,
    proxy,
    served: dialer.served,
    failure,
  } as const;
  await reader.add({ type: 'probe', probe });
  if (failure.status !== 401) return;
  // The server says only "Unauthorized" of a client certificate that has expired.
  const [own] = await certificatesSeen(reader);
  const isOutOfDate = own && /^(?:expired|not-yet-valid)$/.test(validityOf(own, Date.now()));
  if (isOutOfDate && own.source !== probe.url) await reader.add({ type: 'certificate', certificate: own });
}
