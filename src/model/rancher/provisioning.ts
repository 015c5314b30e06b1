import { MINUTE, parseTime } from '../../text/time.js';
import { groupBy } from '../cluster/grouping.js';
import { present } from '../lookup.js';
import type { RancherObject } from '../objects/custom-types.js';
import { conditionText, type KubeObject, type StatusCondition } from '../objects/object-types.js';
import type { State } from '../state.js';
import { CLUSTER, CONTROL_PLANE, CUSTOM_MACHINE, MACHINE } from './kept.js';
import { followMachine, type MachineProgress, messagesOf, ROLES, type Stall, unmetConditionsOf } from './machine.js';

export interface Provisioning {
  name: string;
  version: string | undefined;
  /** The provisioning cluster, its control plane and its machines, as far as they were read. */
  parts: KubeObject[];
  machines: MachineProgress[];
  missingRoles: string[];
  /** What it has waited for too long. */
  stall: Stall | undefined;
  /** It has waited no longer than every new cluster does. */
  isEarly: boolean;
  /** The machine that the rest wait for. */
  awaited: MachineProgress | undefined;
}

/** How long each wait is usual. A failed plan counts at once. docs/rancher.md states these. */
const PATIENCE: Record<Stall | 'node', number> = {
  roles: 5 * MINUTE,
  'check-in': 5 * MINUTE,
  plan: Number.NEGATIVE_INFINITY,
  probes: 10 * MINUTE,
  'cluster-agent': 10 * MINUTE,
  node: 10 * MINUTE,
};
const WHOLE_INSTALLATION = 30 * MINUTE;

/** A dump does not say when it was made, and its newest time is often when the wait began, so the clock must do. */
const ageOf = (time: string | undefined, state: State): number =>
  (state.survey ? state.now : state.clock) - (parseTime(time ?? '') ?? Number.NEGATIVE_INFINITY);

const least = (ages: number[]): number => ages.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);

/** How long ago Rancher last had something new to wait for, as the first of these that says has it. */
function quietFor(objects: (RancherObject | undefined)[], state: State): number {
  const times = objects.flatMap((object) =>
    unmetConditionsOf(object)
      .filter(({ type }) => type === (object?.kind === 'Machine' ? 'Reconciled' : 'Ready'))
      .flatMap((condition) => condition.lastUpdateTime ?? condition.lastTransitionTime ?? []),
  );
  return ageOf(times[0], state);
}

const turnOf = ({ isInit, roles }: MachineProgress): number => (isInit ? -1 : ROLES.indexOf(roles[0] ?? 'worker'));

function provisioningOf(namespace: string, name: string, objects: RancherObject[], state: State): Provisioning {
  const cluster = present(state.find(CLUSTER, namespace, name));
  const plane: RancherObject | undefined = present(state.find(CONTROL_PLANE, namespace, name));
  const told = [...messagesOf(plane), ...messagesOf(cluster)];
  const machines = objects.map((one) => followMachine(one, plane, told, state)).sort((a, b) => turnOf(a) - turnOf(b));
  const absent = ROLES.filter((role) => !machines.some(({ roles }) => roles.includes(role)));
  const isUntouched = machines.length > 0 && machines.every(({ stage, stall }) => stage === 'registered' && !stall);
  const isKnown = state.isListed(MACHINE, namespace);
  const lacksRole =
    (told.some((message) => /waiting for at least one control plane/.test(message)) &&
      (isKnown || objects.length > 0)) ||
    (isKnown && isUntouched && !told.length);
  const missingRoles = lacksRole ? absent : [];

  // A component that keeps crashing keeps the conditions fresh, so they count only while the machines are new.
  const registeredFor = least(objects.map(({ metadata }) => ageOf(metadata.creationTimestamp, state)));
  const isOld = Number.isFinite(registeredFor) && registeredFor > WHOLE_INSTALLATION;
  const waitOf = (machine?: MachineProgress): number => {
    if (machine?.plannedAt) return ageOf(machine.plannedAt, state);
    return isOld && !machine?.hasJoined ? registeredFor : quietFor([machine?.object, plane, cluster], state);
  };
  const isOverdue = (machine: MachineProgress): boolean => waitOf(machine) >= PATIENCE[machine.stall ?? 'node'];
  // A machine that only waits for the cluster agent holds up no other that has something of its own to wait for.
  const busy = machines.filter(({ stall }) => stall && stall !== 'cluster-agent');
  const awaited = missingRoles.length
    ? undefined
    : (busy.find(isOverdue) ?? busy[0] ?? machines.find(({ stall }) => stall));
  const waiting = missingRoles.length ? 'roles' : awaited?.stall;
  const joining = machines.filter(({ hasJoined }) => !hasJoined);
  const isEarly = awaited
    ? !isOverdue(awaited)
    : waiting || !joining.length
      ? waitOf() < PATIENCE.roles
      : !joining.some(isOverdue);
  const customs = objects.flatMap(
    ({ spec }) => present(state.find(CUSTOM_MACHINE, namespace, spec?.infrastructureRef?.name ?? '')) ?? [],
  );
  return {
    name,
    version: plane?.spec?.kubernetesVersion,
    parts: [cluster ?? [], plane ?? [], objects, customs].flat(),
    machines,
    missingRoles,
    awaited,
    isEarly,
    stall: isEarly ? undefined : waiting,
  };
}

function followAll(state: State): Provisioning[] {
  const machines: RancherObject[] = state.all(MACHINE);
  const ranchers = machines.filter(
    ({ metadata: { labels = {}, deletionTimestamp } }) =>
      !deletionTimestamp && ROLES.some((role) => `rke.cattle.io/${role}-role` in labels),
  );
  const byCluster = groupBy(
    ranchers,
    ({ metadata, spec }) =>
      `${metadata.namespace}/${spec?.clusterName ?? metadata.labels?.['cluster.x-k8s.io/cluster-name'] ?? ''}`,
  );
  const planes = state.all(CONTROL_PLANE).map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  return [...new Set([...byCluster.keys(), ...planes])].map((key) =>
    provisioningOf(...(key.split('/') as [string, string]), byCluster.get(key) ?? [], state),
  );
}

/** Each cluster that Rancher provisions. */
export const provisioningsIn = (state: State): Provisioning[] => state.derive(followAll);

const byPart = (state: State): Map<KubeObject, Provisioning> =>
  new Map(provisioningsIn(state).flatMap((one) => one.parts.map((part) => [part, one] as const)));

export const provisioningWith = (object: KubeObject, state: State): Provisioning | undefined =>
  state.derive(byPart).get(object);

/** Whether the condition only repeats, or follows from, what the cluster is seen to wait for. */
export function repeatsStall(condition: StatusCondition, object: KubeObject, state: State): boolean {
  const { stall, isEarly } = provisioningWith(object, state) ?? {};
  return (
    Boolean(stall || isEarly) &&
    /waiting|applying plan|agent is not connected|(?:node|machine)\(s\)/i.test(conditionText(condition))
  );
}
