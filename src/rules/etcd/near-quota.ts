import { etcdAlarm, observationOnEtcd } from '../../model/host/etcd.js';
import type { Host } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import type { Observation } from '../../model/observation.js';
import { defineRule, type Examples } from '../rule.js';
import { inTurn, snapshotBefore } from '../shell.js';

export default defineRule({
  id: 'etcd/near-quota',
  kind: 'risk',
  messages: [],
  subjects: ['Node'],
  needs: ['hosts'],
  inspectHost: etcdNearQuota,
  observes: ['size', 'quota', 'inUse'],
  title: {
    en: "etcd's database is near its quota[[: {size} of {quota}]]",
    zh: 'etcd 数据库接近配额[[：已用 {size}，配额 {quota}]]',
  },
  explanation: [
    {
      en: 'At the quota etcd refuses every write, and the cluster stops changing.[[ Only {inUse} holds data; defragmenting gives back the rest.]]',
      zh: '达到配额后 etcd 会拒绝所有写入，集群将无法再做任何变更。[[其中实际数据为 {inUse}，其余空间可通过碎片整理回收。]]',
    },
  ],
  check: [
    {
      where: 'server',
      why: { en: "Show each member's size.", zh: '查看各成员的数据库大小。' },
      run: '{@etcdctl} endpoint status --cluster -w table',
    },
  ],
  fix: [
    {
      where: 'server',
      why: {
        en: 'Take a snapshot, then defragment one member at a time; it does not answer meanwhile.',
        zh: '先做快照，再逐个成员整理碎片；整理期间该成员不响应请求。',
      },
      run: inTurn(snapshotBefore('defrag'), '{@etcdctl} defrag --command-timeout=5m'),
    },
  ],
  references: ['https://github.com/etcd-io/etcd/blob/main/server/storage/quota.go'],
});

const NEAR_QUOTA = 0.8;
function etcdNearQuota(host: Host): Observation[] {
  const etcd = present(host.etcd);
  if (!etcd || (etcd.bytes ?? 0) < etcd.quota.value * NEAR_QUOTA || etcdAlarm(host, 'NOSPACE').length) return [];
  return [observationOnEtcd(host, etcd, 'database size')];
}

export const examples: Examples = { match: [], ignore: [] };
