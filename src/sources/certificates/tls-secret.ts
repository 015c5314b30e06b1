import type { FoundCertificate } from '../../model/certificate.js';
import type { Provenance } from '../../model/state.js';

/** The one field of a TLS Secret that is looked at. It is public: the server sends it to every client. */
export function encodedCertificateOf(secret: unknown): string | undefined {
  const encoded = (secret as { data?: Record<string, unknown> } | undefined)?.data?.['tls.crt'];
  return typeof encoded === 'string' ? encoded : undefined;
}

/** The names and dates of the first certificate there. */
export async function leafIn(encoded: string | undefined, where: Provenance): Promise<FoundCertificate | undefined> {
  const { certificatesIn } = await import('./certificates.js');
  const [leaf] = certificatesIn(Buffer.from(encoded ?? '', 'base64').toString()).found;
  return leaf && { ...leaf, ...where };
}
