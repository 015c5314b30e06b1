import { formatTime, HOUR } from '../../text/time.js';
import type { Sign } from '../checks/sign.js';
import { present } from '../lookup.js';
import type { Etcd, EtcdStatus, Host } from './host.js';
import { serviceOf, supervisorOf } from './services.js';
import { originOf, signOnHost, sizeText } from './sign.js';

const NEAR_QUOTA = 0.8;
/** K3s and RKE2 take one every twelve hours. */
const SNAPSHOT_INTERVAL = 12 * HOUR;
/** An election takes seconds, and a member that has just started waits for its peers. */
const ELECTION = 30_000;

export const etcdStatusOf = (host: Host | undefined): EtcdStatus | undefined =>
  present(present(host?.etcd ?? 'unknown')?.status ?? 'unknown');

function signOnEtcd(host: Host, etcd: Etcd, lead: string): Sign {
  const status = present(etcd.status);
  const size = etcd.bytes === undefined ? undefined : sizeText(etcd.bytes);
  const inUse = status?.bytesInUse ? sizeText(status.bytesInUse) : undefined;
  const quota = sizeText(etcd.quota.value);
  const text = `${lead}: ${size ?? '?'} of a quota of ${quota}${inUse ? `, ${inUse} in use` : ''}`;
  const members = present(status?.members ?? 'unknown')?.length.toString();
  return signOnHost(host, (status && etcd.endpoint) ?? etcd.dataDir, text, {
    facts: { size, inUse, quota, quotaSetting: originOf(etcd.quota), member: status?.member, members },
  });
}

export function etcdAlarm(host: Host, alarm: 'NOSPACE' | 'CORRUPT'): Sign[] {
  const etcd = present(host.etcd);
  if (!etcd || !present(etcd.status)?.alarms.includes(alarm)) return [];
  return [signOnEtcd(host, etcd, `alarm ${alarm}`)];
}

export function etcdNearQuota(host: Host): Sign[] {
  const etcd = present(host.etcd);
  if (!etcd || (etcd.bytes ?? 0) < etcd.quota.value * NEAR_QUOTA || etcdAlarm(host, 'NOSPACE').length) return [];
  return [signOnEtcd(host, etcd, 'database size')];
}

export function leaderlessEtcd(host: Host): Sign[] {
  const status = etcdStatusOf(host);
  if (!status || status.leader) return [];
  const names = present(status.members)?.map(({ name, id }) => name || id);
  const isYoung = host.time - (present(serviceOf(host, 'etcd'))?.startedAt ?? 0) < ELECTION;
  const text = `Member ${status.member} has no leader${names ? `; the members are ${names.join(', ')}` : ''}`;
  const source = present(host.etcd)?.endpoint ?? 'etcd';
  return [
    signOnHost(host, source, text, { facts: { member: status.member }, confidence: isYoung ? 'likely' : 'confirmed' }),
  ];
}

/** A server that has not been up through a scheduled time has missed nothing. */
export function staleSnapshots(host: Host): Sign[] {
  const snapshots = present(present(host.etcd)?.snapshots ?? 'unknown');
  if (snapshots?.schedule !== 'default') return [];
  const startedAt = present(serviceOf(host, supervisorOf(host) ?? 'etcd'))?.startedAt ?? host.time;
  const { folder, newestAt } = snapshots;
  if (host.time - Math.max(startedAt, newestAt ?? 0) < 2 * SNAPSHOT_INTERVAL + HOUR) return [];
  const newest = newestAt === undefined ? undefined : formatTime(newestAt);
  const text = newest ? `The newest snapshot is of ${newest}` : 'There is no snapshot';
  return [signOnHost(host, folder, text, { facts: { folder, newest } })];
}
