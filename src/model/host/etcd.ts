import { present } from '../lookup.js';
import type { Observation } from '../observation.js';
import type { Etcd, EtcdStatus, Host } from './host.js';
import { observationOnHost, originOf, sizeText } from './observation.js';

export const etcdStatusOf = (host: Host | undefined): EtcdStatus | undefined =>
  present(present(host?.etcd ?? 'unknown')?.status ?? 'unknown');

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
  if (!etcd || !present(etcd.status)?.alarms.includes(alarm)) return [];
  return [observationOnEtcd(host, etcd, `alarm ${alarm}`)];
}
