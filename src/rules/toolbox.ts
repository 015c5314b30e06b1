import type { Distro } from '../model/distro.js';

type Tool = Partial<Record<Distro, string>>;

const IN_RANCHER = 'docker exec {rancherContainer}';
const RANCHER_LOG = 'docker logs --tail 2000 {rancherContainer} 2>&1';
const RESTART_RANCHER = 'docker restart {rancherContainer}';
const journal = (...units: string[]): string =>
  `journalctl ${units.map((unit) => `-u ${unit}`).join(' ')} -n 2000 --no-pager`;

// A node runs the server unit or the agent unit. try-restart, and a glob, leave the stopped one alone.
const RESTART_SERVICE: Tool = {
  rke2: 'systemctl try-restart rke2-server rke2-agent',
  k3s: "systemctl restart 'k3s*.service'",
  'rancher-docker': RESTART_RANCHER,
};

/**
 * What `{@name}` stands for in a command, on each distribution. A step is left out on a distribution that lacks one of
 * its tools. The logs print to standard output, for a pipe.
 */
export const TOOLBOX: Record<string, Tool> = {
  crictl: {
    kubeadm: 'crictl',
    rke2: '/var/lib/rancher/rke2/bin/crictl -r unix:///run/k3s/containerd/containerd.sock',
    k3s: 'k3s crictl',
    'rancher-docker': `${IN_RANCHER} k3s crictl`,
  },
  ctr: {
    kubeadm: 'ctr -n k8s.io',
    rke2: '/var/lib/rancher/rke2/bin/ctr -a /run/k3s/containerd/containerd.sock -n k8s.io',
    k3s: 'k3s ctr -n k8s.io',
    'rancher-docker': `${IN_RANCHER} k3s ctr -n k8s.io`,
  },
  kubeletLog: {
    kubeadm: journal('kubelet'),
    rke1: 'docker logs --tail 2000 kubelet 2>&1',
    rke2: 'tail -n 2000 /var/lib/rancher/rke2/agent/logs/kubelet.log',
    k3s: journal('k3s', 'k3s-agent'),
    'rancher-docker': RANCHER_LOG,
  },
  runtimeLog: {
    kubeadm: journal('containerd', 'crio', 'docker'),
    rke1: journal('docker'),
    rke2: 'tail -n 2000 /var/lib/rancher/rke2/agent/containerd/containerd.log',
    k3s: 'tail -n 2000 /var/lib/rancher/k3s/agent/containerd/containerd.log',
    'rancher-docker': `${IN_RANCHER} tail -n 2000 /var/lib/rancher/k3s/agent/containerd/containerd.log`,
  },
  serviceLog: {
    kubeadm: journal('kubelet'),
    rke1: 'docker logs --tail 2000 kubelet 2>&1',
    rke2: journal('rke2-server', 'rke2-agent'),
    k3s: journal('k3s', 'k3s-agent'),
    'rancher-docker': RANCHER_LOG,
  },
  apiServerLog: {
    kubeadm: 'tail -qn 500 /var/log/pods/kube-system_kube-apiserver-*/*/*.log',
    rke1: 'docker logs --tail 500 kube-apiserver 2>&1',
    rke2: 'tail -qn 500 /var/log/pods/kube-system_kube-apiserver-*/*/*.log',
    k3s: journal('k3s'),
    'rancher-docker': RANCHER_LOG,
  },
  etcdLog: {
    kubeadm: 'tail -qn 500 /var/log/pods/kube-system_etcd-*/*/*.log',
    rke1: 'docker logs --tail 500 etcd 2>&1',
    rke2: 'tail -qn 500 /var/log/pods/kube-system_etcd-*/*/*.log',
    k3s: journal('k3s'),
    'rancher-docker': RANCHER_LOG,
  },
  etcdctl: {
    kubeadm: etcdctl('/etc/kubernetes/pki/etcd', 'ca', 'healthcheck-client'),
    rke1: 'docker exec etcd etcdctl',
    rke2: etcdctl('/var/lib/rancher/rke2/server/tls/etcd', 'server-ca', 'server-client'),
    k3s: etcdctl('/var/lib/rancher/k3s/server/tls/etcd', 'server-ca', 'server-client'),
  },
  restartKubelet: { kubeadm: 'systemctl restart kubelet', rke1: 'docker restart kubelet', ...RESTART_SERVICE },
  // Where the evidence does not name the runtime, the globs match whichever unit the node has.
  restartRuntime: {
    kubeadm: "systemctl restart {runtime|'containerd*.service' 'crio*.service'}",
    rke1: 'systemctl restart docker',
    ...RESTART_SERVICE,
  },
  /** `rke2` or `k3s`, in commands and paths that only those two have. */
  distro: { rke2: 'rke2', k3s: 'k3s' },
  serverUnit: { rke2: 'rke2-server', k3s: 'k3s' },
  cniDir: {
    kubeadm: '/etc/cni/net.d',
    rke1: '/etc/cni/net.d',
    rke2: '/etc/cni/net.d',
    k3s: '/var/lib/rancher/k3s/agent/etc/cni/net.d',
  },
  runtimeConfig: {
    kubeadm: '/etc/containerd/config.toml',
    rke1: '/etc/docker/daemon.json',
    rke2: '/var/lib/rancher/rke2/agent/etc/containerd/config.toml',
    k3s: '/var/lib/rancher/k3s/agent/etc/containerd/config.toml',
  },
  adminKubeconfig: {
    kubeadm: '/etc/kubernetes/admin.conf',
    rke2: '/etc/rancher/rke2/rke2.yaml',
    k3s: '/etc/rancher/k3s/k3s.yaml',
  },
};

function etcdctl(directory: string, authority: string, client: string): string {
  return `etcdctl --cacert ${directory}/${authority}.crt --cert ${directory}/${client}.crt --key ${directory}/${client}.key`;
}

const TOOL = /\{@(\w+)\}/g;

export const toolsIn = (command: string): string[] => [...command.matchAll(TOOL)].map((tool) => tool[1] as string);

/** The command for one distribution, or undefined if that lacks one of its tools. */
export function withTools(command: string, distro: Distro): string | undefined {
  if (toolsIn(command).some((name) => !TOOLBOX[name]?.[distro])) return undefined;
  return command.replace(TOOL, (_, name: string) => TOOLBOX[name]?.[distro] ?? '');
}
