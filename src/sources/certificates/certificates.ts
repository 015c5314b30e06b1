import { type Certificate, describeCertificate, parseOpensslText } from '../../model/certificate.js';
import { parseX509 } from './x509.js';

const PEM = /-----BEGIN CERTIFICATE-----([\w\s+/=]+)-----END CERTIFICATE-----/g;

/** The certificates in a text, as PEM or as openssl describes them, and how many could not be read. */
export function certificatesIn(text: string): { found: (Certificate & { line: number })[]; damaged: number } {
  const described = parseOpensslText(text);
  if (described.length) return { found: described, damaged: 0 };
  const found = [...text.matchAll(PEM)].flatMap(({ 1: base64 = '', index }) => {
    try {
      return {
        ...describeCertificate(parseX509(Buffer.from(base64, 'base64'))),
        line: text.slice(0, index).split('\n').length,
      };
    } catch {
      return [];
    }
  });
  return { found, damaged: text.split('-----BEGIN CERTIFICATE-----').length - 1 - found.length };
}
