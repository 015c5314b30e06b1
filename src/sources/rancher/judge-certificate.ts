import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, createSecureContext, type DetailedPeerCertificate } from 'node:tls';
import { describeCertificate } from '../../model/certificate.js';
import { certificateError } from '../../model/cluster/probe-records.js';
import type { AgentSettings } from '../../model/rancher/agent-settings.js';
import { formatTime } from '../../text/time.js';
import { systemAuthorities } from '../../transport/kubernetes/dialer.js';
import { hostOf, portOf } from '../../transport/kubernetes/proxy.js';

/** Shakes hands, and sends nothing. `code` is empty if the chain leads to one of `ca`; names are not judged. */
export async function handshake(url: URL, signal: AbortSignal, ca: string[] = []) {
  const host = hostOf(url);
  const socket = connect({
    host,
    port: portOf(url),
    // Go trusts whichever certificate it is given, even one that is not a root.
    secureContext: createSecureContext({ ca, allowPartialTrustChain: true }),
    rejectUnauthorized: false,
    checkServerIdentity: () => undefined,
    ...(!isIP(host) && { servername: host }),
  });
  try {
    await once(socket, 'secureConnect', { signal });
    const chain: X509Certificate[] = [];
    const seen = new Set<DetailedPeerCertificate>();
    for (let one = socket.getPeerCertificate(true); one?.raw && !seen.has(one); one = one.issuerCertificate) {
      seen.add(one);
      chain.push(new X509Certificate(one.raw));
    }
    const [leaf, last] = [chain[0], chain.at(-1)];
    if (!leaf || !last) throw new Error('the server sent no certificate');
    return { leaf, last, code: socket.authorized ? '' : `${socket.authorizationError}` };
  } finally {
    socket.destroy();
  }
}

/** Judges dates, names and chain as the agent would, in Go's order. Throws the fault. `pem` is the cacerts setting. */
export async function judgeCertificate(
  url: URL,
  pem: string,
  agent: AgentSettings,
  signal: AbortSignal,
): Promise<string> {
  const [host, system] = [hostOf(url), systemAuthorities(process.env)];
  // An agent without a checksum never fetches the CA.
  const own = pem && agent.checksum !== '' ? [pem] : [];
  const { leaf, code: ofChain } = await handshake(url, signal, agent.isStrict ? own : [...own, ...system]);
  const served = describeCertificate(leaf);
  // Unlike Node, Go never falls back on the common name.
  const isNamed = isIP(host) ? leaf.checkIP(host) : leaf.checkHost(host, { subject: 'never', partialWildcards: false });
  const code = isNamed ? ofChain : 'ERR_TLS_CERT_ALTNAME_INVALID';
  if (!code) return `${served.names.join(', ')}; ${served.issuer}; notAfter ${formatTime(served.notAfter)}`;
  const probe = { of: 'server', url: url.origin, name: host, served, failure: { code, message: code } } as const;
  const fault = certificateError(probe, Date.now()) ?? code;
  if (!fault.endsWith('unknown authority')) throw new Error(`ERROR: Get "${url.origin}": x509: ${fault}`);

  const isTrustedBy = async (ca: string[]): Promise<boolean> => !(await handshake(url, signal, ca)).code;
  // With no CA to complete it from, the chain is just what was sent.
  const { last } = await handshake(url, signal);
  const { subject, issuer } = describeCertificate(last);
  const isNamesake = pem && describeCertificate(new X509Certificate(pem)).subject === issuer;
  let why =
    subject === issuer || isNamesake
      ? 'a CA other than the one in cacerts'
      : 'an issuer that is neither sent nor trusted';
  if (agent.isStrict && (await isTrustedBy(system))) why = 'only the system store trusts it, and the agent is strict';
  else if (pem && !own.length && (await isTrustedBy([pem])))
    why = 'only cacerts trusts it, and the agent has no checksum';
  throw new Error(`ERROR: the chain of ${url.origin} ends at ${issuer}; ${why}`);
}
