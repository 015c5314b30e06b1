import { createHash } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect } from 'node:net';
import { describeCertificate } from '../../model/certificate.js';
import type { AgentSettings } from '../../model/rancher/agent-settings.js';
import type { ConnectionStep } from '../../model/report/report.js';
import { getOnce } from '../../transport/http.js';
import { isTimeout } from '../../transport/kubernetes/api-error.js';
import { hostOf, portOf } from '../../transport/kubernetes/proxy.js';
import { certificatesIn } from '../certificates/certificates.js';
import { handshake, judgeCertificate } from './judge-certificate.js';

const MOST_MEBIBYTES = 1;

/** Unverified, as the agent's first requests are. A redirect leads where the user did not send us, and is not followed. */
async function fetchText(url: string, signal: AbortSignal): Promise<string> {
  const { status, headers, body } = await getOnce(new URL(url), { rejectUnauthorized: false }, signal, MOST_MEBIBYTES);
  if (status === 200) return body.toString();
  const onward = headers.location ? `, a redirect to ${headers.location.split('?')[0]}` : '';
  throw new Error(`The requested URL returned error: ${status}${onward}`);
}

function judgeAuthority(pem: string, url: string, { checksum, isStrict }: AgentSettings): string {
  if (checksum && !pem)
    throw new Error(`CATTLE_CA_CHECKSUM is set but there is no CA certificate configured at ${url}`);
  if (isStrict && (checksum === '' || !pem))
    throw new Error('Strict CA verification is enabled but encountered error finding root CA');
  if (!pem) return 'cacerts: ""';
  if (checksum !== '' && !certificatesIn(pem).found.length)
    throw new Error(`ERROR: Value from ${url} does not look like an x509 certificate`);
  // The agent hashes what jq prints, which always ends in a newline of its own.
  const actual = createHash('sha256').update(`${pem}\n`).digest('hex');
  if (checksum && checksum !== actual)
    throw new Error(`Configured cacerts checksum (${actual}) does not match given --ca-checksum (${checksum})`);
  return `sha256 ${actual}`;
}

function reasonOf(error: NodeJS.ErrnoException & { reason?: string }): string {
  if (error.name === 'AbortError' || error.name === 'TimeoutError' || isTimeout(error)) return 'timed out';
  // A name with several addresses fails with no message, and OpenSSL's is mostly its own file names.
  return ((error.cause ?? error) as typeof error).reason ?? (error.message || `${error.code}`);
}

/**
 * Makes the agent's first steps towards a Rancher that the user named, up to the first that fails. A failure is worded
 * as the agent words it, so that one pattern serves both.
 */
export async function tryServer(url: URL, agent: AgentSettings, timeout: number): Promise<ConnectionStep[]> {
  const host = hostOf(url);
  const setting = `${url.origin}/v3/settings/cacerts`;
  const inaccessible =
    (lead: string, path = 'ping') =>
    (error: Error): never => {
      throw new Error(`ERROR: ${url.origin}/${path} is not accessible (${lead}${reasonOf(error)})`);
    };
  let pem = '';
  const steps = {
    async name(signal) {
      const expiry = once(signal, 'abort').then(() => Promise.reject(signal.reason));
      const found = await Promise.race([lookup(host, { all: true }), expiry]).catch(
        inaccessible(`Could not resolve host: ${host}; `),
      );
      return found.map(({ address }) => address).join(', ');
    },
    async tcp(signal) {
      const socket = connect({ host, port: portOf(url) });
      try {
        await once(socket, 'connect', { signal }).catch(inaccessible('Failed to connect: '));
        return `${socket.remoteAddress} port ${socket.remotePort}`;
      } finally {
        socket.destroy();
      }
    },
    tls: (signal) =>
      handshake(url, signal).then(({ leaf }) => describeCertificate(leaf).subject, inaccessible('TLS handshake: ')),
    async ping(signal) {
      const answer = await fetchText(`${url.origin}/ping`, signal).catch(inaccessible(''));
      return answer.trim() === 'pong' ? 'pong' : inaccessible('')(new Error('the answer is not "pong"'));
    },
    async ca(signal) {
      // Such an agent does not ask for it, and we ask only to explain a certificate that it would refuse.
      const isOptional = agent.checksum === '';
      const value = await fetchText(setting, signal)
        .then((text): unknown => JSON.parse(text).value)
        .catch(isOptional ? () => undefined : inaccessible('settings/cacerts: ', 'v3'));
      pem = typeof value === 'string' ? value : '';
      const verdict = judgeAuthority(pem, setting, agent);
      if (!certificatesIn(pem).found.length) pem = '';
      return value === undefined && isOptional ? 'CATTLE_CA_CHECKSUM=""' : verdict;
    },
    certificate: (signal) => judgeCertificate(url, pem, agent, signal),
  } satisfies Partial<Record<ConnectionStep['step'], (signal: AbortSignal) => Promise<string>>>;
  const taken: ConnectionStep[] = [];
  for (const step of Object.keys(steps) as (keyof typeof steps)[]) {
    try {
      taken.push({ step, ok: true, detail: await steps[step](AbortSignal.timeout(timeout)) });
    } catch (error) {
      return [...taken, { step, ok: false, detail: reasonOf(error as Error).replace(/\s+/g, ' ') }];
    }
  }
  return taken;
}
