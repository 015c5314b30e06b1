import { DAY } from '../../text/time.js';
import type { FoundCertificate } from '../certificate.js';
import { validityOf } from '../certificate-dates.js';
import { present } from '../lookup.js';
import type { Observation } from '../observation.js';
import type { State } from '../state.js';
import type { Host, HostCertificate } from './host.js';
import { observationOnHost } from './observation.js';
import { supervisorOf } from './services.js';

/** Certificates made for less than this are renewed by a program, and are always near their end. */
const SHORT_LIVED = 100 * DAY;
const OWNERS = { 'kubelet-client': 'kubelet', 'kubelet-serving': 'kubelet-port', 'api-serving': 'cluster' } as const;
const SUPERVISED_ADDRESS_TYPES = ['InternalIP', 'ExternalIP', 'Hostname'];

/** Whether the API server verifies this node's kubelet. A kubeadm worker has no way to tell. */
export function isKubeletVerified(host: Host): boolean | 'unknown' {
  const authority = present(host.apiServer)?.kubeletAuthority ?? 'unknown';
  if (authority !== 'unknown') return authority !== 'absent';
  return supervisorOf(host) ? true : 'unknown';
}

/** The one that the kubelet serves; failing that, the one that it would load. */
export function kubeletCertificateOf({ certificates }: Host): HostCertificate | undefined {
  const own = certificates.filter(({ role, isUsed }) => role === 'kubelet-serving' && isUsed);
  return own.find(({ servedAt }) => servedAt) ?? own[0];
}

/** The certificates whose dates matter. */
export function certificatesInUse(host: Host): (HostCertificate & FoundCertificate)[] {
  const matters = (one: HostCertificate): boolean =>
    one.isUsed &&
    (one.role !== 'kubelet-serving' || isKubeletVerified(host) === true) &&
    (one.notAfter - one.notBefore > SHORT_LIVED || validityOf(one, host.time) !== 'expiring');
  return host.certificates
    .filter(matters)
    .map((one) => ({ ...one, node: host.name, owner: OWNERS[one.role ?? 'api-serving'] }));
}

/** Node writes an IPv6 address in full, and Kubernetes shortens it. */
export function normalisedName(name: string): string {
  const url = `http://[${name}]`;
  return name.includes(':') && URL.canParse(url) ? new URL(url).hostname : name.toLowerCase();
}

export const covers = ({ names }: HostCertificate, name: string): boolean =>
  names.map(normalisedName).some((one) => one === normalisedName(name) || one === name.replace(/^[^.]+(?=\.)/, '*'));

/** The name or address by which the API server dials this kubelet; several where it is one of them. */
export function dialledNames(host: Host, state: State): string[] {
  const types = present(host.apiServer)?.kubeletAddressTypes ?? SUPERVISED_ADDRESS_TYPES;
  const reported = present(state.find('Node', undefined, host.name))?.status?.addresses;
  const given = present(host.kubelet)?.nodeAddresses ?? [];
  for (const type of types) {
    const address = reported?.find((one) => one.type === type)?.address;
    if (address) return [address];
    if (!reported && type === 'Hostname') return [host.name];
    if (!reported && type === 'InternalIP') return given.length ? given.slice(0, 1) : (present(host.addresses) ?? []);
  }
  return [];
}

export function observationOnKubelet(
  host: Host,
  certificate: HostCertificate,
  problem: string,
  facts: Observation['facts'],
): Observation {
  const { source, line, names, subject, servedAt } = certificate;
  const text = `${subject}${servedAt ? `, served at ${servedAt},` : ''} ${problem}`;
  const issuance = present(present(host.kubelet)?.servingCertificate ?? 'unknown')?.issuance;
  return observationOnHost(host, source, text, {
    line,
    facts: { names: names.join(', '), certificate: source, issuance, ...facts },
  });
}

export function misnamedKubelet(host: Host, state: State): Observation[] {
  const certificate = kubeletCertificateOf(host);
  if (!certificate || isKubeletVerified(host) !== true) return [];
  const dialled = dialledNames(host, state);
  // Where the address is not known, a certificate without even the node's name is wrong all the same.
  const wanted = dialled.length ? dialled : [host.name];
  if (wanted.some((name) => covers(certificate, name))) return [];
  const problem = `is valid for ${certificate.names.join(', ') || 'no name'}, not ${wanted.join(', ')}`;
  const observation = observationOnKubelet(host, certificate, problem, { host: wanted[0], held: 'yes' });
  return [{ ...observation, confidence: dialled.length ? 'confirmed' : 'likely' }];
}
