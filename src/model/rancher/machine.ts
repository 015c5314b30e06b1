import { groupBy } from '../cluster/grouping.js';
import { present } from '../lookup.js';
import type { PlanProgress, RancherObject } from '../objects/custom-types.js';
import type { State } from '../state.js';
import { BOOTSTRAP, CUSTOM_MACHINE } from './kept.js';
import { progressOf } from './plan.js';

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
  /** What it waits for, however briefly. */
  stall: Stall | undefined;
  probes: string[];
  isInit: boolean;
  hasJoined: boolean;
  /** Undefined if its Secret was not read. */
  plan: PlanProgress | undefined;
  /** When Rancher wrote its present plan, where the Secret says. */
  plannedAt: string | undefined;
}

/** In the order in which Rancher sets them up. */
export const ROLES = ['etcd', 'control-plane', 'worker'];

const WORDINGS: [Stall, RegExp][] = [
  ['plan', /error applying plan|failure while applying plan/],
  ['check-in', /waiting for agent to check in|waiting for plan to be applied/],
  ['probes', /waiting for probes/],
  ['cluster-agent', /waiting for cluster agent to connect/],
];

export const unmetConditionsOf = (object: RancherObject | undefined) =>
  [...(object?.status?.conditions ?? []), ...(object?.status?.deprecated?.v1beta1?.conditions ?? [])].filter(
    ({ status }) => status !== 'True',
  );

export const messagesOf = (object: RancherObject | undefined): string[] =>
  unmetConditionsOf(object).flatMap(({ message }) => message || []);

function stallOf(said: string, plan: PlanProgress | undefined, lacksAgent: boolean): Stall | undefined {
  const worded = WORDINGS.find(([, wording]) => wording.test(said))?.[0];
  if (!plan?.isWritten) return worded;
  // Rancher goes on waiting for a check-in after a first plan has failed, so the Secret decides.
  if (plan.hasFailed) return 'plan';
  // The condition outlasts a failure until the agent has reported on the next plan.
  if (!plan.isApplied) return worded === 'plan' && !plan.hasCheckedIn ? 'plan' : 'check-in';
  if (plan.failingProbes.length || worded === 'probes') return 'probes';
  return lacksAgent || worded === 'cluster-agent' ? 'cluster-agent' : undefined;
}

function stageOf(
  stall: Stall | undefined,
  plan: PlanProgress | undefined,
  hasJoined: boolean,
  isConnected: boolean,
): Stage {
  if (stall === 'plan' || plan?.isRunning) return 'plan-delivered';
  if (stall === 'probes') return 'plan-applied';
  if (stall === 'cluster-agent') return 'probes-passed';
  if (hasJoined) return 'node-joined';
  return !plan?.isApplied ? 'registered' : isConnected ? 'agent-connected' : 'probes-passed';
}

/** A long machine's name is cut short in its Secret's. */
const plansByMachine = (state: State) =>
  groupBy(
    (state.all('Secret') as RancherObject[]).filter(({ progress, data }) => progress ?? data),
    ({ metadata }) => `${metadata.namespace}/${metadata.labels?.['rke.cattle.io/machine-name']}`,
  );

/** `told` is what the cluster and its control plane say. */
export function followMachine(
  object: RancherObject,
  plane: RancherObject | undefined,
  told: string[],
  state: State,
): MachineProgress {
  const { name, namespace, labels = {} } = object.metadata;
  const find = (kind: string, named: string): RancherObject | undefined => present(state.find(kind, namespace, named));
  const bootstrap = object.spec?.bootstrap?.configRef?.name ?? name;
  const secret =
    find('Secret', `${bootstrap}-machine-plan`) ?? state.derive(plansByMachine).get(`${namespace}/${name}`)?.[0];
  const custom = find(CUSTOM_MACHINE, object.spec?.infrastructureRef?.name ?? name);
  const ofIt = told.filter((message) => message.includes(`(s) ${name}:`));
  const said = [...messagesOf(object), ...ofIt].join('\n');
  const sources = [object, custom, secret, find(BOOTSTRAP, bootstrap)];
  const label = (key: string) => sources.map((one) => one?.metadata.labels?.[`rke.cattle.io/${key}`]).find(Boolean);
  const noted = (key: string) =>
    sources.map((one) => one?.metadata.annotations?.[`rke.cattle.io/${key}`]).find(Boolean);
  const address = (type: string) =>
    sources.flatMap((one) => one?.status?.addresses ?? []).find((one) => one.type === type)?.address;
  const node = object.status?.nodeRef?.name;
  const roles = ROLES.filter((role) => labels[`rke.cattle.io/${role}-role`] === 'true');
  const isConnected = Boolean(plane?.status?.agentConnected);
  const plan = secret && progressOf(secret);
  const stall = stallOf(said, plan, Boolean(plane?.status) && !isConnected && !node && roles.includes('control-plane'));
  return {
    object,
    host: node ?? label('node-name') ?? address('Hostname'),
    address: address('InternalIP') ?? noted('internal-address') ?? address('ExternalIP') ?? noted('address'),
    roles,
    stage: stageOf(stall, plan, Boolean(node), isConnected),
    stall,
    probes: plan?.failingProbes.length
      ? plan.failingProbes
      : (/waiting for probes: ([\w, -]+)/.exec(said)?.[1]?.split(', ') ?? []),
    isInit: label('init-node') === 'true' || ofIt.some((message) => message.includes(' bootstrap ')),
    hasJoined: Boolean(node),
    plan,
    plannedAt: noted('plan-last-updated'),
  };
}

/** The commands that show how the installation went on this machine, in the order in which it goes. */
export function installLogsOf({ roles }: MachineProgress, version = ''): string[] {
  const isServer = roles.some((role) => role !== 'worker');
  const distros = ['rke2', 'k3s'].filter((one) => version.includes(one) || !/rke2|k3s/.test(version));
  const unitOf = (distro: string): string =>
    isServer ? (distro === 'rke2' ? 'rke2-server' : 'k3s') : `${distro}-agent`;
  return [
    'journalctl -u rancher-system-agent',
    ...distros.flatMap((distro) => [
      `journalctl -u ${unitOf(distro)}`,
      `tail /var/lib/rancher/${distro}/agent/containerd/containerd.log`,
      ...(distro === 'rke2' ? ['tail /var/lib/rancher/rke2/agent/logs/kubelet.log'] : []),
    ]),
  ];
}
