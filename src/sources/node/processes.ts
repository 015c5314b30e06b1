import { posix } from 'node:path';
import type { Service } from '../../model/host/host.js';
import type { NodeFiles } from './node-files.js';

export interface Process extends Service {
  args: string[];
  /** In a network namespace of its own: a workload, or a container with a cluster inside. */
  isContained: boolean;
}

const PROGRAMS =
  /^(?:kubelet|kube-(?:apiserver|controller-manager|scheduler|proxy)|etcd|containerd|crio|dockerd|cri-dockerd|k3s|rke2|rancher|rancher-system-agent|firewalld)$/;
/** /proc counts in hundredths of a second on every architecture that Kubernetes runs on. */
const TICK = 10;

export function bootTimeOf(files: NodeFiles): number | undefined {
  return Number(/^btime (\d+)/m.exec(files.quietly().text('/proc/stat') ?? '')?.[1]) * 1000 || undefined;
}

/** K3s overwrites its arguments with a title, such as "k3s server", and a script is named after its interpreter. */
function programOf(args: readonly string[]): string {
  const command = /^python[\d.]*$/.test(posix.basename(args[0] ?? ''))
    ? args.find((arg) => /firewalld$/.test(arg))
    : args[0];
  return posix.basename(command?.split(' ')[0] ?? '').replace(/^k3s-(?:server|agent)$/, 'k3s');
}

/** `k3s kubectl` and `rke2 etcd-snapshot` are not the service. */
const isService = (name: string, args: readonly string[]): boolean =>
  !/^(?:k3s|rke2)$/.test(name) || /(?:^|[ -])(?:server|agent|init)(?: |$)/.test(args.join(' '));

/** The programs that matter, oldest first. Unknown for a copy of a node, and where /proc hides other users' processes. */
export function readProcesses(loud: NodeFiles): Process[] | 'unknown' {
  const files = loud.quietly();
  if (files.text('/proc/1/cmdline') === undefined) return 'unknown';
  const [network, bootedAt] = [files.link('/proc/1/ns/net'), bootTimeOf(files)];
  const processes = files.paths('/proc', /^\d+$/).flatMap((folder) => {
    const args = files.text(`${folder}/cmdline`)?.split('\0').filter(Boolean) ?? [];
    const name = programOf(args);
    if (!PROGRAMS.test(name) || !isService(name, args)) return [];
    const stat = files.text(`${folder}/stat`) ?? '';
    const ticks = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
    const own = files.link(`${folder}/ns/net`);
    return {
      name,
      pid: Number(posix.basename(folder)),
      startedAt: bootedAt && Number.isFinite(ticks) ? bootedAt + ticks * TICK : undefined,
      args,
      isContained: network !== undefined && own !== undefined && own !== network,
    };
  });
  return processes.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || a.pid - b.pid);
}
