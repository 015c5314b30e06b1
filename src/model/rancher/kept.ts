import type { Identified, KubeObject, StatusCondition } from '../objects/object-types.js';

export type Data = Record<string, string | undefined>;
type Conditions = { conditions?: (StatusCondition & { lastUpdateTime?: string })[] };

/** A Machine, CustomMachine, RKEBootstrap, RKEControlPlane, provisioning Cluster, plan Secret or Setting. */
export interface RancherObject extends Identified {
  type?: string;
  data?: Data;
  /** Stands for a plan Secret's data once that has been judged. */
  progress?: PlanProgress;
  value?: string;
  default?: string;
  spec?: {
    clusterName?: string;
    kubernetesVersion?: string;
    bootstrap?: { configRef?: { name?: string } };
    infrastructureRef?: { name?: string };
  };
  status?: Conditions & {
    /** Where Cluster API's v1beta2 shows the conditions that were written as v1beta1. */
    deprecated?: { v1beta1?: Conditions };
    agentConnected?: boolean;
    nodeRef?: { name?: string };
    addresses?: { type?: string; address?: string }[];
  };
}

export const PLAN_TYPE = 'rke.cattle.io/machine-plan';
export const MACHINE = 'Machine.cluster.x-k8s.io';
export const CUSTOM_MACHINE = 'CustomMachine.rke.cattle.io';
export const BOOTSTRAP = 'RKEBootstrap.rke.cattle.io';
export const CONTROL_PLANE = 'RKEControlPlane.rke.cattle.io';
export const CLUSTER = 'Cluster.provisioning.cattle.io';
export const SETTING = 'Setting.management.cattle.io';
/** These are public; other settings may not be. */
export const AGENT_SETTINGS = ['server-url', 'cacerts', 'agent-tls-mode'];

const only = (fields: object | undefined, keys: RegExp) =>
  Object.fromEntries(Object.entries(fields ?? {}).filter(([key]) => keys.test(key)));

/** The plan holds the cluster's tokens. It stays only where a failure has yet to be matched with its checksum. */
function keptOfPlan({ plan, appliedPlan, ...rest }: Data): Data {
  const kept = rest['failed-checksum'] ? plan : plan && 'plan';
  return {
    ...only(rest, /-(checksum|state|statuses)$/),
    plan: kept,
    appliedPlan: appliedPlan === plan ? kept : appliedPlan && 'earlier',
  };
}

/** What is kept of an object that Rancher's rules read; undefined for any other. */
export function keptOfRancher(kind: string, object: RancherObject): KubeObject | undefined {
  const { apiVersion, metadata, spec, status } = object;
  const identity = { apiVersion, kind: object.kind, metadata };
  if (kind === 'Secret') {
    const { type, data = {}, progress } = object;
    if (type === PLAN_TYPE) return { ...identity, type, data: keptOfPlan(data) } as RancherObject;
    return progress && ({ ...identity, progress } as RancherObject);
  }
  if (/^ClusterRole(Binding)?$/.test(kind) || (kind === SETTING && AGENT_SETTINGS.includes(metadata.name)))
    return object;
  if (![MACHINE, CUSTOM_MACHINE, CONTROL_PLANE].includes(kind)) return undefined;
  return {
    ...identity,
    spec: only(spec, /^(clusterName|kubernetesVersion|bootstrap|infrastructureRef)$/),
    status: only(status, /^(conditions|deprecated|agentConnected|nodeRef|addresses)$/),
  } as RancherObject;
}

/** How far a machine has got with its plan. Bundles hold this, so it can be added to but never changed. */
export interface PlanProgress {
  isWritten: boolean;
  /** With any plan, this or an earlier one. */
  hasCheckedIn: boolean;
  isApplied: boolean;
  /** This plan, not an earlier one. */
  hasFailed: boolean;
  isRunning?: boolean;
  failingProbes: string[];
}
