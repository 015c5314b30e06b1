import { formatTime } from '../../text/time.js';
import { validityOf } from '../certificate-dates.js';
import type { Place } from '../record.js';
import type { Probe, ServerProbe } from '../survey.js';

export interface ProbeMessage {
  source: string;
  text: string;
  place: Place;
}

const DIAL_ERRORS: Record<string, string> = {
  ECONNREFUSED: 'connect: connection refused',
  ECONNRESET: 'connection reset by peer',
  EHOSTUNREACH: 'connect: no route to host',
  ENETUNREACH: 'connect: network is unreachable',
  ETIMEDOUT: 'i/o timeout',
};
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:GET|VERIFY)|CERT_(?:UNTRUSTED|SIGNATURE_FAILURE)|INVALID_CA/;
const CLIENT_REFUSED = /ALERT_(?:BAD_CERTIFICATE|UNKNOWN_CA|CERTIFICATE_(?:REQUIRED|UNKNOWN))/;

export const hostPortOf = (url: string): string => url.split('/')[2] ?? url;

/** In Go's order: dates, name, issuer. OpenSSL reports only the last fault that it met. */
export function certificateError({ served, name, failure: { code } }: ServerProbe, clock: number): string | undefined {
  const dates = 'certificate has expired or is not yet valid';
  if (served && /CERT|UNABLE_TO/.test(code) && !CLIENT_REFUSED.test(code)) {
    const [validity, lead] = [validityOf(served, clock), `${dates}: current time ${formatTime(clock)}`];
    if (validity === 'expired') return `${lead} is after ${formatTime(served.notAfter)}`;
    if (validity === 'not-yet-valid') return `${lead} is before ${formatTime(served.notBefore)}`;
  }
  if (code === 'CERT_HAS_EXPIRED') return `${dates} (one of the CAs that issued it)`;
  if (code === 'CERT_NOT_YET_VALID') return 'certificate is not yet valid (one of the CAs that issued it)';
  if (code !== 'ERR_TLS_CERT_ALTNAME_INVALID')
    return UNTRUSTED.test(code) ? 'certificate signed by unknown authority' : undefined;
  return served?.names.length
    ? `certificate is valid for ${served.names.join(', ')}, not ${name}`
    : `certificate is not valid for any names, but wanted to match ${name}`;
}

function serverText(probe: ServerProbe, clock: number): string {
  const { url, proxy, failure } = probe;
  const { status, code, message } = failure;
  if (status === 401) return `You must be logged in to the server (${message})`;
  if (status) return `Error from server${code && ` (${code})`}: ${message}`;
  const lead = `Unable to connect to the server: Get "${url}/api":`;
  const x509 = certificateError(probe, clock);
  if (x509) return `${lead} x509: ${x509}`;
  if (code === 'EPROXY') return `${lead} proxyconnect tcp: dial tcp ${proxy}: connect: ${message}`;
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return `${lead} dial tcp: lookup ${hostPortOf(url).replace(/:\d+$/, '')}: no such host`;
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code))
    return `${lead} tls: first record does not look like a TLS handshake`;
  if (CLIENT_REFUSED.test(code)) return `${lead} remote error: tls: bad certificate`;
  return Object.hasOwn(DIAL_ERRORS, code)
    ? `${lead} dial tcp ${hostPortOf(url)}: ${DIAL_ERRORS[code]}`
    : `${lead} ${message}`;
}

/** A failed probe, worded as kubectl would report it, so that one pattern serves both. */
export function messageOfProbe(probe: Probe, clock: number): ProbeMessage | undefined {
  if (probe.of === 'kubelet') {
    const { node, failure } = probe;
    if (!failure?.status) return undefined;
    // The pod whose log was asked for has no part in this.
    const text = `Error from server: ${failure.message.replace(/(\/containerLogs\/)[^\s"]+/, '$1…')}`;
    return { source: `kubelet of ${node}`, text, place: { node } };
  }
  const name = hostPortOf(probe.url);
  return {
    source: probe.from ? `${probe.from}: ${probe.url}` : probe.url,
    text: serverText(probe, clock),
    place: { node: probe.from, object: { kind: 'APIServer', name } },
  };
}
