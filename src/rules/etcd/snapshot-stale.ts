import type { Host } from '../../model/host/host.js';
import { observationOnHost } from '../../model/host/observation.js';
import { serviceOf, supervisorOf } from '../../model/host/services.js';
import { present } from '../../model/lookup.js';
import type { Observation } from '../../model/observation.js';
import { formatTime, HOUR } from '../../text/time.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'etcd/snapshot-stale',
  kind: 'risk',
  messages: [],
  subjects: ['Node'],
  needs: ['hosts'],
  inspectHost: staleSnapshots,
  observes: ['newest', 'folder'],
  title: {
    en: 'No etcd snapshot has been taken[[ on {node}]] for over a day',
    zh: '节点[[ {node} ]]已超过一天没有生成 etcd 快照',
  },
  explanation: [
    {
      en: 'K3s and RKE2 take a snapshot every twelve hours, and this server has missed at least two[[: its newest is of {newest}]]. If etcd is lost now, so is every change since the last one.',
      zh: 'K3s 和 RKE2 默认每 12 小时做一次快照，这台 server 至少漏了两次[[，最近一次是 {newest}]]。此时 etcd 一旦损坏，上次快照之后的变更都会丢失。',
    },
  ],
  check: [
    {
      where: 'server',
      why: { en: 'See why the snapshots fail.', zh: '查看快照失败的原因。' },
      run: '{@serviceLog} | grep -i snapshot',
    },
  ],
  fix: [
    { where: 'server', why: { en: 'Take one now.', zh: '立即手动做一次快照。' }, run: '{@distro} etcd-snapshot save' },
  ],
  references: ['https://github.com/k3s-io/k3s/blob/master/pkg/etcd/snapshot.go'],
});

/** K3s and RKE2 take one every twelve hours. */
const SNAPSHOT_INTERVAL = 12 * HOUR;
/** A server that has not been up through a scheduled time has missed nothing. */
function staleSnapshots(host: Host): Observation[] {
  const snapshots = present(present(host.etcd)?.snapshots ?? 'unknown');
  if (snapshots?.schedule !== 'default') return [];
  const startedAt = present(serviceOf(host, supervisorOf(host) ?? 'etcd'))?.startedAt ?? host.time;
  const { folder, newestAt } = snapshots;
  if (host.time - Math.max(startedAt, newestAt ?? 0) < 2 * SNAPSHOT_INTERVAL + HOUR) return [];
  const newest = newestAt === undefined ? undefined : formatTime(newestAt);
  const text = newest ? `The newest snapshot is of ${newest}` : 'There is no snapshot';
  return [observationOnHost(host, folder, text, { facts: { folder, newest } })];
}

export const examples: Examples = { match: [], ignore: [] };
