import type { Condition, Identified, KubeObject } from '../object-types.js';

/** All that is kept of a plan Secret's data. The plan itself holds the cluster's tokens. */
export interface PlanProgress {
  isWritten: boolean;
  hasCheckedIn: boolean;
  isApplied: boolean;
  hasFailed: boolean;
  failingProbes: string[];
}

/** A Machine, CustomMachine, RKEControlPlane, provisioning Cluster or plan Secret. */
export interface RancherObject extends Identified {
  type?: string;
  data?: Record<string, string | undefined>;
  progress?: PlanProgress;
  spec?: {
    clusterName?: string;
    bootstrap?: { configRef?: { name?: string } };
    infrastructureRef?: { name?: string };
  };
  status?: {
    conditions?: Condition[];
    agentConnected?: boolean;
    nodeRef?: { name?: string };
    addresses?: { type?: string; address?: string }[];
  };
}

export const PLAN_TYPE = 'rke.cattle.io/machine-plan';
export const MACHINE = 'Machine.cluster.x-k8s.io';
export const CUSTOM_MACHINE = 'CustomMachine.rke.cattle.io';
export const CONTROL_PLANE = 'RKEControlPlane.rke.cattle.io';
export const CLUSTER = 'Cluster.provisioning.cattle.io';

function failingProbes(encoded: string | undefined): string[] {
  try {
    const probes = Object.entries<{ healthy?: boolean }>(JSON.parse(atob(encoded ?? '')));
    return probes.flatMap(([name, probe]) => (probe?.healthy ? [] : name.slice(0, 63))).sort();
  } catch {
    // The agent has reported none.
    return [];
  }
}

function progressOf(data: NonNullable<RancherObject['data']>): PlanProgress {
  const isApplied = Boolean(data.plan) && data.plan === data.appliedPlan;
  return {
    isWritten: Boolean(data.plan),
    hasCheckedIn: Boolean(data.appliedPlan || data['applied-checksum'] || data['failed-checksum']),
    isApplied,
    hasFailed: !isApplied && Boolean(data['failed-checksum']),
    failingProbes: failingProbes(data['probe-statuses']),
  };
}

/** What is kept of an object that takes part in provisioning; undefined for any other. */
export function keptOfRancher(kind: string, object: RancherObject): KubeObject | undefined {
  const { apiVersion, metadata, spec, status } = object;
  const identity = { apiVersion, kind: object.kind, metadata };
  if (kind === 'Secret') {
    const progress = object.type === PLAN_TYPE ? progressOf(object.data ?? {}) : object.progress;
    return progress && ({ ...identity, progress } as RancherObject);
  }
  if (/^ClusterRole(?:Binding)?$/.test(kind)) return object;
  if (![MACHINE, CUSTOM_MACHINE, CONTROL_PLANE].includes(kind)) return undefined;
  return {
    ...identity,
    spec: {
      clusterName: spec?.clusterName,
      bootstrap: { configRef: { name: spec?.bootstrap?.configRef?.name } },
      infrastructureRef: { name: spec?.infrastructureRef?.name },
    },
    status: {
      conditions: status?.conditions,
      agentConnected: status?.agentConnected,
      nodeRef: { name: status?.nodeRef?.name },
      addresses: status?.addresses,
    },
  } as RancherObject;
}
