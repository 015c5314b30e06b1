import { present } from '../lookup.js';
import type { Observation } from '../observation.js';
import type { Etcd, EtcdStatus, Host } from './host.js';
import { observationOnHost, observationShown, originOf, sizeText } from './observation.js';
import { lastShown } from './shown.js';

export const etcdStatusOf = (host: Host | undefined): EtcdStatus | undefined =>
  present(present(host?.etcd ?? 'unknown')?.status ?? 'unknown');

export const hasLeader = (host: Host | undefined): boolean =>
  etcdStatusOf(host)?.leader !== undefined || lastShown(host, 'etcdLeader')?.hasLeader === true;

/** Undefined where they are not known. */
export const alarmsOf = (host: Host | undefined): string[] | undefined =>
  (etcdStatusOf(host) ?? lastShown(host, 'etcdAlarms'))?.alarms;

export function observationOnEtcd(host: Host, etcd: Etcd, lead: string): Observation {
  const status = present(etcd.status);
  const size = etcd.bytes === undefined ? undefined : sizeText(etcd.bytes);
  const inUse = status?.bytesInUse ? sizeText(status.bytesInUse) : undefined;
  const quota = sizeText(etcd.quota.value);
  const text = `${lead}: ${size ?? '?'} of a quota of ${quota}${inUse ? `, ${inUse} in use` : ''}`;
  const members = present(status?.members ?? 'unknown')?.length.toString();
  return observationOnHost(host, (status && etcd.endpoint) ?? etcd.dataDir, text, {
    facts: { size, inUse, quota, quotaSetting: originOf(etcd.quota), member: status?.member, members },
  });
}

export function etcdAlarm(host: Host, alarm: 'NOSPACE' | 'CORRUPT'): Observation[] {
  const etcd = present(host.etcd);
  const shown = lastShown(host, 'etcdAlarms');
  if (!alarmsOf(host)?.includes(alarm)) return [];
  return etcd ? [observationOnEtcd(host, etcd, `alarm ${alarm}`)] : shown ? [observationShown(host, shown)] : [];
}
