import type { Sign } from '../checks/sign.js';
import { present } from '../lookup.js';
import type { Host, Kernel, Threshold, Usage } from './host.js';
import { serviceOf } from './services.js';
import { originOf, signOnHost, sizeText } from './sign.js';

/** With less than this, writes fail whatever the kubelet's thresholds. */
const LAST_RESERVE = { space: 16 << 20, inodes: 16 };
const AT_LIMIT = 0.99;

/** Swap that was turned on after the kubelet started does no harm until its next start. */
export function refusedSwap(host: Host): Sign[] {
  const refuses = present(present(host.kubelet)?.failSwapOn ?? 'unknown');
  if (!host.kernel.swapDevices?.length || !refuses?.value || serviceOf(host, 'kubelet') !== 'absent') return [];
  const text = `Swap is on (${host.kernel.swapDevices.join(', ')}), and failSwapOn is true (${originOf(refuses) ?? 'the default'})`;
  return [signOnHost(host, '/proc/swaps', text)];
}

function isBelow({ free, total }: Usage, threshold: Threshold | undefined, reserve: number): boolean {
  const least = !threshold ? 0 : 'percent' in threshold ? (total * threshold.percent) / 100 : threshold.amount;
  // Some file systems have no fixed number of inodes, and report none.
  return total > 0 && free < Math.max(least, Math.min(reserve, total / 100));
}

export function* fullDisks(host: Host): Generator<Sign> {
  const eviction = present(present(host.kubelet)?.eviction ?? 'unknown');
  for (const disk of present(host.disks) ?? []) {
    for (const what of ['space', 'inodes'] as const) {
      if (!isBelow(disk[what], disk.isWatched ? eviction?.[what] : undefined, LAST_RESERVE[what])) continue;
      const { free, total } = disk[what];
      const left = what === 'space' ? `${sizeText(free)} of ${sizeText(total)}` : `${free} of ${total} inodes`;
      const usage = String(Math.floor(100 - (100 * free) / total));
      yield signOnHost(host, disk.path, `${left} free`, { facts: { usage, path: disk.path, lacking: what } });
    }
  }
}

export function* missingKernelSettings(host: Host): Generator<Sign> {
  const plugins = present(host.cni)?.configs[0]?.plugins ?? [];
  const { forwardsIpv4, bridgeFilter } = host.kernel;
  const hasIpv4Pods = present(host.addressStores)?.some(({ reservations }) =>
    reservations.some(({ address }) => !address.includes(':')),
  );
  if (forwardsIpv4 === false && hasIpv4Pods)
    yield signOnHost(host, '/proc/sys/net/ipv4/ip_forward', 'net.ipv4.ip_forward = 0', {
      facts: { setting: 'net.ipv4.ip_forward' },
    });
  // Only traffic to a Service from a pod on the same bridge suffers, so this may not be what is wrong.
  if (plugins.includes('flannel') && (bridgeFilter === 'off' || bridgeFilter === 'unloaded')) {
    const setting = bridgeFilter === 'off' ? 'net.bridge.bridge-nf-call-iptables' : 'br_netfilter';
    const text = bridgeFilter === 'off' ? `${setting} = 0` : 'The br_netfilter module is not loaded';
    yield signOnHost(host, '/proc/sys/net/bridge', text, { facts: { setting }, confidence: 'likely' });
  }
}

const LIMIT_NAMES: Record<keyof Kernel['limits'], string> = {
  connections: 'net.netfilter.nf_conntrack_max',
  files: 'fs.file-max',
  inotify: 'fs.inotify.max_user_instances',
  tasks: 'kernel.pid_max',
};

export function reachedLimit(host: Host, name: keyof Kernel['limits']): Sign[] {
  const limit = host.kernel.limits[name];
  if (!limit?.most || limit.used < limit.most * AT_LIMIT) return [];
  const source = `/proc/sys/${LIMIT_NAMES[name].replaceAll('.', '/')}`;
  const text = `${limit.used} in use, and ${LIMIT_NAMES[name]} = ${limit.most}`;
  // An inotify instance that a child inherited is counted twice.
  const more: Partial<Sign> = name === 'inotify' ? { facts: { inotify: 'yes' }, confidence: 'likely' } : {};
  return [signOnHost(host, source, text, more)];
}
