import { X509Certificate } from 'node:crypto';

export type X509Fields = Pick<
  X509Certificate,
  'subject' | 'issuer' | 'validFrom' | 'validTo' | 'subjectAltName' | 'ca'
>;

export const parseX509 = (der: Uint8Array<ArrayBuffer>): X509Fields => new X509Certificate(der);
