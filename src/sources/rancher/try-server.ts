import { createHash } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { connect as dial, isIP } from 'node:net';
import { connect, rootCertificates } from 'node:tls';
import { certificateError } from '../../evidence/cluster/probe-records.js';
import { describeCertificate } from '../certificates.js';

/** What the agent was deployed with. It has no place for a token, so none can be sent. */
export interface AgentSettings {
  server?: string | undefined;
  checksum?: string | undefined;
  isStrict?: boolean | undefined;
}

export interface ConnectionStep {
  step: 'name' | 'tcp' | 'tls' | 'ping' | 'ca' | 'certificate';
  ok: boolean;
  /** A failure is worded as the agent words it, so that one pattern serves both. */
  detail: string;
}

const LONGEST_ANSWER = 1 << 20;

/** Unverified, as the agent's first requests are. Redirects are not followed. */
async function fetchText(url: string, signal: AbortSignal): Promise<string> {
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    get(url, { rejectUnauthorized: false, agent: false, signal }, resolve).on('error', reject),
  );
  let body = '';
  for await (const chunk of response.setEncoding('utf8')) {
    body += chunk;
    if (body.length > LONGEST_ANSWER) throw new Error('the answer is longer than 1 MiB');
  }
  if (response.statusCode !== 200) throw new Error(`The requested URL returned error: ${response.statusCode}`);
  return body;
}

function judgeAuthority(pem: string, url: string, { checksum, isStrict }: AgentSettings): string {
  if (checksum && !pem)
    throw new Error(`CATTLE_CA_CHECKSUM is set but there is no CA certificate configured at ${url}`);
  if (isStrict && !checksum) throw new Error('Strict CA verification is enabled but encountered error finding root CA');
  if (!pem) return 'cacerts: ""';
  // The agent hashes what jq prints, which always ends in a newline of its own.
  const actual = createHash('sha256').update(`${pem}\n`).digest('hex');
  if (checksum && checksum !== actual)
    throw new Error(`Configured cacerts checksum (${actual}) does not match given --ca-checksum (${checksum})`);
  return `sha256 ${actual}`;
}

/** Makes the agent's first steps towards a Rancher that the user named, up to the first that fails. */
export async function tryServer(
  url: URL,
  agent: AgentSettings | undefined,
  timeout: number,
): Promise<ConnectionStep[]> {
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || 443)];
  const setting = `${url.origin}/v3/settings/cacerts`;
  const inaccessible =
    (why: string) =>
    (error: Error): never => {
      throw new Error(`ERROR: ${url.origin}/ping is not accessible (${why}${error.message})`);
    };
  const handshake = async (signal: AbortSignal, ca?: string[]) => {
    const socket = connect({ host, port, ca, rejectUnauthorized: false, ...(!isIP(host) && { servername: host }) });
    try {
      await once(socket, 'secureConnect', { signal });
      const leaf = socket.getPeerX509Certificate();
      return {
        served: leaf && describeCertificate(leaf),
        code: socket.authorized ? '' : `${socket.authorizationError}`,
      };
    } finally {
      socket.destroy();
    }
  };
  let pem = '';
  const steps: Record<ConnectionStep['step'], (signal: AbortSignal) => Promise<string>> = {
    name: () => lookup(host).then(({ address }) => address, inaccessible('Could not resolve host: ')),
    async tcp(signal) {
      const socket = dial({ host, port });
      await once(socket, 'connect', { signal })
        .catch(inaccessible('Failed to connect: '))
        .finally(() => socket.destroy());
      return url.host;
    },
    tls: (signal) => handshake(signal).then(({ served }) => served?.subject ?? '', inaccessible('TLS handshake: ')),
    async ping(signal) {
      const answer = await fetchText(`${url.origin}/ping`, signal).catch(inaccessible(''));
      return answer.trim() === 'pong' ? 'pong' : inaccessible('')(new Error('the answer is not "pong"'));
    },
    async ca(signal) {
      const value = await fetchText(setting, signal)
        .then((text): unknown => JSON.parse(text).value)
        .catch(({ message }: Error) => Promise.reject(new Error(`ERROR: ${setting}: ${message}`)));
      pem = typeof value === 'string' ? value : '';
      return judgeAuthority(pem, setting, agent ?? {});
    },
    async certificate(signal) {
      // An agent without a checksum never fetches the CA.
      const own = pem && (!agent || agent.checksum) ? [pem] : [];
      const { served, code } = await handshake(signal, agent?.isStrict ? own : [...own, ...rootCertificates]);
      if (!code) return served?.names.join(', ') ?? '';
      const probe = { of: 'server', url: url.origin, name: host, served, failure: { code, message: code } } as const;
      throw new Error(`ERROR: Get "${url.origin}": x509: ${certificateError(probe, Date.now()) ?? code}`);
    },
  };
  const taken: ConnectionStep[] = [];
  for (const step of Object.keys(steps) as ConnectionStep['step'][]) {
    try {
      taken.push({ step, ok: true, detail: await steps[step](AbortSignal.timeout(timeout)) });
    } catch (error) {
      return [...taken, { step, ok: false, detail: (error as Error).message.replace(/\s+/g, ' ') }];
    }
  }
  return taken;
}
