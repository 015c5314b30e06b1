// What the rules about a mistake in a pod's spec share.

/** With `ownerFacts`. A pod that has no owner cannot be edited, and has to be made again. */
export const EDIT_OWNER = 'kubectl edit {ownerKind|deployment} {owner} -n {namespace}';

export const DESCRIBE_POD = 'kubectl describe pod {pod} -n {namespace}';

/** What follows when the kubelet keeps a container unready, or keeps restarting it. */
export const PROBE_EFFECTS = [
  'workload/probe-failing',
  'workload/crash-loop',
  'workload/pod-not-ready',
  'workload/rollout-stalled',
] as const;

export const PROBE_DOCS =
  'https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/';
