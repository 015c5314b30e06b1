/**
 * Where `fix` must run to repair each diagnosis. It is kept apart from the repairs, which take longer to load than a
 * paste takes to diagnose.
 */
export const REPAIRED_ON: ReadonlyMap<string, 'node' | 'cluster'> = new Map([
  ['api/aggregated-api-unavailable', 'cluster'],
  ['api/finalizer-stuck', 'cluster'],
  ['api/namespace-terminating', 'cluster'],
  ['api/webhook-unavailable', 'cluster'],
  ['etcd/quota-exceeded', 'node'],
  ['network/ip-range-exhausted', 'node'],
  ['rancher/cleanup-running', 'cluster'],
  ['rancher/webhook-unavailable', 'cluster'],
  ['runtime/cgroup-driver-mismatch', 'node'],
  ['runtime/sandbox-name-reserved', 'node'],
  ['tls/certificate-expired', 'node'],
  ['tls/kubelet-csr-pending', 'cluster'],
  ['tls/kubelet-name-mismatch', 'node'],
  ['workload/bad-rollout', 'cluster'],
]);
