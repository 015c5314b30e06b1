// What several causes lead to alike, for their `explains`. Each list is named after the state that they share.

/** etcd does not serve. */
export const ETCD_DOWN = [
  'etcd/unreachable',
  'api/server-unreachable',
  'api/leader-election-lost',
  'node/not-ready',
  'distro/service-failed',
  'provisioning/probes-pending',
  'provisioning/rke-healthcheck-failed',
  'rancher/embedded-k3s-exited',
] as const;

/** K3s or RKE2 does not start. */
export const DISTRO_DOWN = [
  'distro/service-failed',
  'node/not-ready',
  'node/not-registered',
  'api/server-unreachable',
  'provisioning/probes-pending',
  'provisioning/plan-failed',
  'provisioning/machine-waiting-for-provider-id',
  'rancher/embedded-k3s-exited',
] as const;

/** A node's container runtime does not start. */
export const RUNTIME_DOWN = [
  'runtime/socket-unreachable',
  'runtime/cri-unavailable',
  'distro/containerd-exited',
  'rancher/embedded-k3s-exited',
  'node/kubelet-not-running',
  'node/not-ready',
  'node/not-registered',
  'api/server-unreachable',
  'distro/service-failed',
  'provisioning/probes-pending',
] as const;

/** A node's network add-on does not work. */
export const POD_NETWORK_DOWN = [
  'runtime/sandbox-create-failed',
  'network/cni-not-initialized',
  'network/flannel-subnet-missing',
  'network/calico-node-not-running',
  'network/cni-agent-unreachable',
  'network/pod-unreachable',
  'node/not-ready',
  'provisioning/probes-pending',
] as const;

/** A pod has no working network. */
export const POD_CUT_OFF = [
  'workload/crash-loop',
  'workload/probe-failing',
  'workload/init-container-blocked',
  'workload/rollout-stalled',
] as const;

/** Components cannot agree on a TLS connection. */
export const HANDSHAKES_FAIL = [
  'api/server-unreachable',
  'node/not-ready',
  'node/not-registered',
  'rancher/cluster-agent-disconnected',
  'etcd/unreachable',
  'api/webhook-unavailable',
  'api/aggregated-api-unavailable',
  'etcd/peer-unreachable',
] as const;

/** A node can pull nothing from a registry. */
export const REGISTRY_UNUSABLE = [
  'image/pull-failed',
  'network/cni-not-initialized',
  'provisioning/probes-pending',
  'provisioning/plan-failed',
  'provisioning/rke-healthcheck-failed',
] as const;

/** A pod cannot get its image. */
export const IMAGE_UNAVAILABLE = [
  'image/pull-failed',
  'workload/rollout-stalled',
  'workload/init-container-blocked',
  'workload/job-failed',
] as const;

/** Rancher's agent cannot connect. */
export const AGENT_CUT_OFF = [
  'rancher/cluster-agent-disconnected',
  'provisioning/agent-not-checked-in',
  'provisioning/machine-waiting-for-provider-id',
  'provisioning/probes-pending',
  'rancher/fleet-agent-not-registered',
] as const;
