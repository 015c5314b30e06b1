import { groupBy } from '../cluster/grouping.js';
import { conditionOf, type KubeObject } from '../object-types.js';
import { present, type State } from '../state.js';
import { CLUSTER, CONTROL_PLANE, CUSTOM_MACHINE, MACHINE, type RancherObject } from './kept.js';

/** The last stage that a machine has reached. At `plan-applied` its probes have yet to pass. */
export type Stage =
  'registered' | 'plan-delivered' | 'plan-applied' | 'probes-passed' | 'agent-connected' | 'node-joined';
export type Stall = 'roles' | 'check-in' | 'plan' | 'probes' | 'cluster-agent';

export interface MachineProgress {
  object: RancherObject;
  host: string | undefined;
  address: string | undefined;
  roles: string[];
  stage: Stage;
  stall: Stall | undefined;
  probes: string[];
  isInit: boolean;
  isPlanRead: boolean;
}

export interface Provisioning {
  name: string;
  /** The provisioning cluster, its control plane and its machines, as far as they were read. */
  parts: KubeObject[];
  machines: MachineProgress[];
  missingRoles: string[];
  stall: Stall | undefined;
  /** The machine that the rest wait for. */
  awaited: MachineProgress | undefined;
}

/** In the order in which Rancher sets them up. */
const ROLES = ['etcd', 'control-plane', 'worker'];
const WORDINGS: [Stall, RegExp][] = [
  ['plan', /error applying plan|failure while applying plan/],
  ['check-in', /waiting for agent to check in/],
  ['probes', /waiting for probes/],
  ['cluster-agent', /waiting for cluster agent to connect/],
];
const STAGE_AT: Record<Stall, Stage> = {
  roles: 'registered',
  'check-in': 'registered',
  plan: 'plan-delivered',
  probes: 'plan-applied',
  'cluster-agent': 'probes-passed',
};

const messagesOf = (object: KubeObject | undefined): string[] =>
  (object?.status?.conditions ?? []).flatMap(({ status, message }) => (status !== 'True' && message) || []);

function stallOf(said: string, { progress }: Partial<RancherObject>): Stall | undefined {
  // Rancher goes on waiting for a check-in after a first plan has failed, so the Secret decides.
  if (progress?.hasFailed) return 'plan';
  const worded = WORDINGS.find(([, wording]) => wording.test(said))?.[0];
  if (!progress?.isWritten || worded === 'plan') return worded;
  if (!progress.hasCheckedIn) return 'check-in';
  if (progress.failingProbes.length) return 'probes';
  return worded === 'check-in' ? undefined : worded;
}

function follow(
  object: RancherObject,
  plane: RancherObject | undefined,
  told: string[],
  state: State,
): MachineProgress {
  const { name, namespace, labels = {} } = object.metadata;
  const find = (kind: string, named: string): RancherObject | undefined => present(state.find(kind, namespace, named));
  const secret = find('Secret', `${object.spec?.bootstrap?.configRef?.name ?? name}-machine-plan`);
  const custom = find(CUSTOM_MACHINE, object.spec?.infrastructureRef?.name ?? name);
  const said = [...messagesOf(object), ...told.filter((message) => message.includes(`(s) ${name}:`))].join('\n');
  const sources = [object, custom, secret];
  const label = (key: string) => sources.map((one) => one?.metadata.labels?.[key]).find(Boolean);
  const noted = (key: string) => sources.map((one) => one?.metadata.annotations?.[key]).find(Boolean);
  const address = (type: string) =>
    sources.flatMap((one) => one?.status?.addresses ?? []).find((one) => one.type === type)?.address;
  const node = object.status?.nodeRef?.name;
  const stall = stallOf(said, secret ?? {});
  const afterPlan = plane?.status?.agentConnected ? 'agent-connected' : 'probes-passed';
  const progress = secret?.progress;
  const withoutNode = progress?.isApplied ? afterPlan : progress?.hasCheckedIn ? 'plan-delivered' : 'registered';
  return {
    object,
    host: node ?? label('rke.cattle.io/node-name') ?? address('Hostname'),
    address:
      address('InternalIP') ??
      noted('rke.cattle.io/internal-address') ??
      address('ExternalIP') ??
      noted('rke.cattle.io/address'),
    roles: ROLES.filter((role) => labels[`rke.cattle.io/${role}-role`] === 'true'),
    stage: stall ? STAGE_AT[stall] : node ? 'node-joined' : withoutNode,
    stall,
    probes: progress?.failingProbes.length
      ? progress.failingProbes
      : (/waiting for probes: ([\w, -]+)/.exec(said)?.[1]?.split(', ') ?? []),
    isInit: label('rke.cattle.io/init-node') === 'true',
    isPlanRead: Boolean(progress),
  };
}

const turnOf = ({ isInit, roles }: MachineProgress): number => (isInit ? -1 : ROLES.indexOf(roles[0] ?? 'worker'));

function provisioningOf(namespace: string, name: string, objects: RancherObject[], state: State): Provisioning {
  const cluster = present(state.find(CLUSTER, namespace, name));
  const plane: RancherObject | undefined = present(state.find(CONTROL_PLANE, namespace, name));
  const told = [...messagesOf(plane), ...messagesOf(cluster)];
  const machines = objects.map((one) => follow(one, plane, told, state)).sort((a, b) => turnOf(a) - turnOf(b));
  const absent = ROLES.filter((role) => !machines.some(({ roles }) => roles.includes(role)));
  const isUntouched = machines.every(({ stage, stall }) => stage === 'registered' && !stall);
  const lacksRole =
    told.some((message) => /waiting for at least one control plane/.test(message)) ||
    (state.isListed(MACHINE, namespace) && isUntouched && !told.length);
  const missingRoles = lacksRole ? absent : [];
  // A machine that only waits for the cluster agent holds up no other that has a fault of its own.
  const stalled =
    machines.find(({ stall }) => stall && stall !== 'cluster-agent') ?? machines.find(({ stall }) => stall);
  const awaited = missingRoles.length ? undefined : stalled;
  const parts = [cluster ?? [], plane ?? [], objects].flat();
  return { name, parts, machines, missingRoles, awaited, stall: missingRoles.length ? 'roles' : awaited?.stall };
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
  return [...byCluster].map(([key, objects]) =>
    provisioningOf(...(key.split('/') as [string, string]), objects, state),
  );
}

/** Each cluster that Rancher provisions and that has a machine. */
export const provisioningsIn = (state: State): Provisioning[] => state.derive(followAll);

const byPart = (state: State): Map<KubeObject, Provisioning> =>
  new Map(provisioningsIn(state).flatMap((one) => one.parts.map((part) => [part, one] as const)));

export const provisioningWith = (object: KubeObject, state: State): Provisioning | undefined =>
  state.derive(byPart).get(object);

/** Whether the condition only repeats, or follows from, what the cluster is seen to wait for. */
export const repeatsStall = (type: string, object: KubeObject, state: State): boolean =>
  Boolean(provisioningWith(object, state)?.stall) &&
  /waiting|applying plan|agent is not connected|(?:node|machine)\(s\)/i.test(conditionOf(object, type)?.message ?? '');
