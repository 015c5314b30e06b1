/** What rules need to know of an X.509 certificate. Times are milliseconds since the epoch. */
export interface Certificate {
  subject: string;
  issuer: string;
  notBefore: number;
  notAfter: number;
  /** DNS names and addresses. */
  names: string[];
  isAuthority: boolean;
}

/** A certificate, where it was found, and when. */
export interface FoundCertificate extends Certificate {
  source: string;
  line: number;
  node?: string | undefined;
  /** Set where it is renewed in a way of its own. */
  owner?: 'cluster' | 'kubelet' | 'kubelet-port' | undefined;
  /** When its bundle was collected; otherwise it is judged by the time of the run. */
  seenAt?: number | undefined;
  /** When a command printed its dates, in UTC, and what it called it. */
  printedAt?: number | undefined;
  name?: string | undefined;
  /** The TLS Secret that holds it. It counts only if an Ingress serves it. */
  heldIn?: { kind: string; namespace?: string | undefined; name: string } | undefined;
  /** K3s and RKE2 renew it as they start, if they still use it. */
  isRenewedAtStart?: boolean | undefined;
}

export const alternativeNames = (list: string): string[] =>
  [...list.matchAll(/(?:DNS|IP Address):([^\s,]+)/g)].map(([, name]) => name as string);

/** Reads the output of `openssl x509 -text`, each certificate with the line of its end date. */
export function parseOpensslText(text: string): (Certificate & { line: number })[] {
  let linesBefore = 0;
  return text.split(/(?=^[ \t]{0,16}Certificate:[ \t]*$)/m).flatMap((part) => {
    const lines = part.split('\n');
    const offset = linesBefore;
    linesBefore += lines.length - 1;
    const indexOf = (label: RegExp): number => lines.findIndex((line) => label.test(line.trim()));
    const field = (label: RegExp): string => lines[indexOf(label)]?.trim().replace(label, '').trim() ?? '';
    const notBefore = Date.parse(field(/^Not Before ?:/));
    const notAfter = Date.parse(field(/^Not After ?:/));
    if (Number.isNaN(notBefore) || Number.isNaN(notAfter)) return [];
    return {
      subject: field(/^Subject:/).replaceAll(' = ', '='),
      issuer: field(/^Issuer:/).replaceAll(' = ', '='),
      notBefore,
      notAfter,
      names: alternativeNames(lines[indexOf(/^X509v3 Subject Alternative Name/) + 1 || -1] ?? ''),
      isAuthority: part.includes('CA:TRUE'),
      line: offset + indexOf(/^Not After ?:/) + 1,
    };
  });
}

/** As Node's X509Certificate has them. */
export interface X509Fields {
  subject: string;
  issuer: string;
  validFrom: string;
  validTo: string;
  subjectAltName: string | undefined;
  ca: boolean;
}

export function describeCertificate(x509: X509Fields): Certificate {
  return {
    subject: (x509.subject ?? '').replaceAll('\n', ', '),
    issuer: (x509.issuer ?? '').replaceAll('\n', ', '),
    notBefore: Date.parse(x509.validFrom),
    notAfter: Date.parse(x509.validTo),
    names: alternativeNames(x509.subjectAltName ?? ''),
    isAuthority: x509.ca,
  };
}
