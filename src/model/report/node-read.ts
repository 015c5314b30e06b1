import { DAY, formatTime } from '../../text/time.js';
import { type Validity, validityOf } from '../certificate-dates.js';
import type { Distro } from '../distro.js';
import { leakedIn, rangesOf, storesOf } from '../host/addresses.js';
import { isKubeletVerified } from '../host/certificates.js';
import { cgroupDriversOf } from '../host/cgroups.js';
import type { Host } from '../host/host.js';
import { answerOf } from '../host/services.js';
import { present } from '../lookup.js';
import type { State } from '../state.js';

export interface CertificateRow {
  source: string;
  subject: string;
  names: string[];
  notAfter: string;
  /** Negative once it has expired. */
  daysLeft: number;
  validity: Validity;
  /** `unverified`: the kubelet's, which the API server is not seen to check. `unused`: nothing is seen to load it. */
  use: 'used' | 'unverified' | 'unused';
  servedAt?: string | undefined;
}

/** What was read of a node. What could not be learnt is left out. */
export interface NodeRead {
  name: string;
  time: string;
  distro?: Distro | undefined;
  /** False if core checks were skipped, so that finding nothing means nothing. */
  complete: boolean;
  runtime?: { name: string; version?: string | undefined; sandboxes?: number | undefined } | undefined;
  cgroupDrivers: { kubelet?: string | undefined; runtime?: string | undefined };
  addresses: { network: string; reserved: number; capacity?: number | undefined; leaked?: number | undefined }[];
  etcd?:
    | {
        members?: string[] | undefined;
        alarms?: string[] | undefined;
        bytes?: number | undefined;
        quotaBytes: number;
        lastSnapshot?: string | undefined;
      }
    | undefined;
  /** The soonest to end comes first. */
  certificates: CertificateRow[];
}

function certificateRows(host: Host, safe: (text: string) => string): CertificateRow[] {
  const isVerified = isKubeletVerified(host) === true;
  return host.certificates
    .toSorted((a, b) => a.notAfter - b.notAfter)
    .map((one) => ({
      source: safe(one.source),
      subject: safe(one.subject),
      names: one.names.map(safe),
      notAfter: formatTime(one.notAfter),
      daysLeft: Math.floor((one.notAfter - host.time) / DAY),
      validity: validityOf(one, host.time),
      use: !one.isUsed ? 'unused' : one.role === 'kubelet-serving' && !isVerified ? 'unverified' : 'used',
      servedAt: one.servedAt && safe(one.servedAt),
    }));
}

export function nodeRead(host: Host, state: State, safe: (text: string) => string): NodeRead {
  const [runtime, answer, etcd] = [present(host.runtime), answerOf(host), present(host.etcd)];
  const status = etcd && present(etcd.status);
  const newestAt = etcd && present(etcd.snapshots)?.newestAt;
  const drivers = cgroupDriversOf(host);
  return {
    name: safe(host.name),
    time: formatTime(host.time),
    distro: host.distro,
    complete: host.isComplete,
    runtime: runtime && {
      name: safe(runtime.name),
      version: answer && safe(answer.version),
      sandboxes: answer && present(answer.sandboxes)?.length,
    },
    cgroupDrivers: { kubelet: drivers.kubelet, runtime: drivers.runtime },
    addresses: storesOf(host).map((store) => ({
      network: safe(store.network),
      reserved: rangesOf(store, host, state)[0]?.reserved ?? store.reservations.length,
      capacity: rangesOf(store, host, state)[0]?.capacity,
      leaked: present(leakedIn(store, host, state))?.length,
    })),
    etcd: etcd && {
      members: present(status?.members ?? 'unknown')?.map(({ name, id }) => safe(name || id)),
      alarms: status?.alarms.map(safe),
      bytes: etcd.bytes,
      quotaBytes: etcd.quota.value,
      lastSnapshot: newestAt === undefined ? undefined : formatTime(newestAt),
    },
    certificates: certificateRows(host, safe),
  };
}
