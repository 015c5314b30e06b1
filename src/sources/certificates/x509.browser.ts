import { BasicConstraintsExtension, type Name, SubjectAlternativeNameExtension, X509Certificate } from '@peculiar/x509';
import type * as node from './x509.js';

const LABELS: Record<string, string> = { dns: 'DNS', ip: 'IP Address' };

const linesOf = (name: Name): string =>
  name
    .toJSON()
    .flatMap(Object.entries<string[]>)
    .flatMap(([type, values]) => values.map((value) => `${type}=${value}`))
    .join('\n');

/** OpenSSL writes all eight groups of an IPv6 address, in capitals. */
function inFull(address: string): string {
  const [before = [], after] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = after ? [...before, ...Array(8 - before.length - after.length).fill('0'), ...after] : before;
  return groups.join(':').toUpperCase();
}

/** The fields as Node words them. */
export const parseX509: typeof node.parseX509 = (der) => {
  const certificate = new X509Certificate(der);
  const names = certificate.getExtension(SubjectAlternativeNameExtension)?.names.items ?? [];
  return {
    subject: linesOf(certificate.subjectName),
    issuer: linesOf(certificate.issuerName),
    validFrom: certificate.notBefore.toISOString(),
    validTo: certificate.notAfter.toISOString(),
    subjectAltName: names
      .map(({ type, value }) => `${LABELS[type] ?? type}:${type === 'ip' ? inFull(value) : value}`)
      .join(', '),
    ca: certificate.getExtension(BasicConstraintsExtension)?.ca ?? false,
  };
};
