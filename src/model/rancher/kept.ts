import type { Data, RancherObject } from '../objects/custom-types.js';

export const PLAN_TYPE = 'rke.cattle.io/machine-plan';
export const MACHINE = 'Machine.cluster.x-k8s.io';
export const CUSTOM_MACHINE = 'CustomMachine.rke.cattle.io';
export const BOOTSTRAP = 'RKEBootstrap.rke.cattle.io';
export const CONTROL_PLANE = 'RKEControlPlane.rke.cattle.io';
export const CLUSTER = 'Cluster.provisioning.cattle.io';
export const SETTING = 'Setting.management.cattle.io';
/** These are public; other settings may not be. */
export const AGENT_SETTINGS = ['server-url', 'cacerts', 'agent-tls-mode'];

const only = (fields: Data, keys: RegExp) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => keys.test(key)));

/** The plan holds the cluster's tokens. It stays only where a failure has yet to be matched with its checksum. */
function keptOfPlan({ plan, appliedPlan, ...rest }: Data): Data {
  const kept = rest['failed-checksum'] ? plan : plan && 'plan';
  return {
    ...only(rest, /-(checksum|state|statuses)$/),
    plan: kept,
    appliedPlan: appliedPlan === plan ? kept : appliedPlan && 'earlier',
  };
}

/** Of a Secret, only what tells how far a machine has got with its plan. */
export function keptOfSecret({ type, data = {}, ...rest }: RancherObject): RancherObject {
  return type === PLAN_TYPE ? { ...rest, type, data: keptOfPlan(data) } : rest;
}
