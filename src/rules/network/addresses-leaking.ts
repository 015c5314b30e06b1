import { isFull, leakedIn, observationOnStore, rangesOf, storesOf } from '../../model/host/addresses.js';
import type { Host } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import type { Observation } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/addresses-leaking',
  kind: 'risk',
  messages: [],
  subjects: ['Node'],
  needs: ['Node', 'Pod', 'hosts'],
  inspectHost: leakingStores,
  observes: ['leaked', 'capacity', 'folder'],
  title: {
    en: 'Pod addresses have leaked[[ on {node}]][[: {leaked}]][[ of {capacity}]]',
    zh: '节点[[ {node} ]]的 Pod IP 有泄漏[[：{leaked} 个]][[（共 {capacity} 个）]]',
  },
  explanation: [
    {
      en: 'host-local still reserves addresses for sandboxes that the runtime no longer has. Nothing fails yet, but once the range is full no new pod can start on this node.',
      zh: 'host-local 仍为一些早已不存在的 sandbox 保留着地址。目前没有影响，但网段一旦占满，该节点就无法再启动新 Pod。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'Show the newest reservations. Recent ones without a pod mean that the leak goes on.',
        zh: '查看最新的占用记录。如果最近的记录也没有对应的 Pod，说明还在泄漏。',
      },
      run: 'ls -lt {folder|/var/lib/cni/networks/*} | head -n 20',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Release them as for a full range; this prints the steps.',
        zh: '释放方法与网段耗尽时相同，下面的命令会给出步骤。',
      },
      run: 'kubevet explain network/ip-range-exhausted',
    },
  ],
  references: [
    'https://github.com/containernetworking/plugins/blob/main/plugins/ipam/host-local/backend/disk/backend.go',
  ],
});

/** Fewer than this are left by any crash, and harm nothing. */
const NOTABLE_LEAK = 10;
function* leakingStores(host: Host, state: State): Generator<Observation> {
  for (const store of storesOf(host)) {
    const ranges = rangesOf(store, host, state);
    if (!ranges.some(isFull) && (present(leakedIn(store, host, state))?.length ?? 0) >= NOTABLE_LEAK)
      yield observationOnStore(host, store, ranges[0], state);
  }
}

export const examples: Examples = { match: [], ignore: [] };
