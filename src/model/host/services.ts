import type { Sign } from '../checks/sign.js';
import { type Lookup, present } from '../lookup.js';
import type { State } from '../state.js';
import type { Host, RuntimeAnswer, Service } from './host.js';
import { signOnHost } from './sign.js';

/** The program that runs the others, on the distributions that have one. */
export const supervisorOf = ({ distro }: Pick<Host, 'distro'>): 'k3s' | 'rke2' | undefined =>
  distro === 'rke2' ? 'rke2' : distro === 'k3s' || distro === 'rancher-docker' ? 'k3s' : undefined;

const INSIDE_K3S = /^(?:kube|etcd)/;

/** The process that a component runs in. */
export function serviceOf(host: Pick<Host, 'distro' | 'services'>, component: string): Lookup<Service> {
  if (host.services === 'unknown') return 'unknown';
  const name = supervisorOf(host) === 'k3s' && INSIDE_K3S.test(component) ? 'k3s' : component;
  return host.services.find((service) => service.name === name) ?? 'absent';
}

export function answerOf(host: Host | undefined): RuntimeAnswer | undefined {
  const runtime = host && present(host.runtime);
  return runtime && typeof runtime.answer === 'object' ? runtime.answer : undefined;
}

export const runtimeSays = (host: Host | undefined, condition: string): boolean | undefined =>
  answerOf(host)?.conditions.find(({ type }) => type === condition)?.isTrue;

/** A kubelet that is about to exit on a bad setting does not get as far as serving. */
export const isKubeletServing = (host: Host | undefined): boolean =>
  host?.certificates.some(({ role, servedAt }) => role === 'kubelet-serving' && servedAt) ?? false;

export function isApiAnswering(host: Host, { survey, probes }: State): boolean {
  if (survey) return !probes.some((probe) => probe.of === 'server' && (probe.from ?? host.name) === host.name);
  return host.certificates.some(({ role, servedAt }) => role === 'api-serving' && servedAt);
}

/** An API server takes up to this long from its start to its first answer. */
const API_START = 60_000;

/** Whether a complaint about this node's own API server is from before it last came up, and it answers now. */
export function hasApiComeBack(
  host: Host,
  state: State,
  server: string | undefined,
  time: number | undefined,
): boolean {
  if (!state.survey || time === undefined || !isApiAnswering(host, state)) return false;
  const port = present(host.apiServer)?.port;
  const own = [host.name, 'localhost', '127.0.0.1', ...(present(host.addresses) ?? [])];
  const startedAt = present(serviceOf(host, 'kube-apiserver'))?.startedAt;
  return own.some((address) => server === `${address}:${port}`) && !!startedAt && time <= startedAt + API_START;
}

const isSupervisorDown = (host: Host): boolean => {
  const supervisor = supervisorOf(host);
  return supervisor !== undefined && serviceOf(host, supervisor) === 'absent';
};

export function stoppedSupervisor(host: Host): Sign[] {
  if (!isSupervisorDown(host)) return [];
  return [signOnHost(host, '/proc', `No ${supervisorOf(host)} process is running`)];
}

export function stoppedKubelet(host: Host): Sign[] {
  if (!present(host.kubelet) || isSupervisorDown(host) || serviceOf(host, 'kubelet') !== 'absent') return [];
  return [signOnHost(host, '/proc', 'No kubelet process is running')];
}

export function stoppedRuntime(host: Host): Sign[] {
  const runtime = present(host.runtime);
  // K3s and RKE2 start their containerd themselves, so there its absence is never the cause.
  if (runtime?.answer !== 'down' || (supervisorOf(host) && runtime.socket.includes('/k3s/'))) return [];
  const { socket, name } = runtime;
  return [signOnHost(host, socket, `Nothing listens on ${socket}`, { facts: { socket, runtime: name } })];
}

export function runtimeWithoutCri(host: Host): Sign[] {
  const runtime = present(host.runtime);
  if (runtime?.answer !== 'no-cri') return [];
  const { socket, name } = runtime;
  const text = `${name} answers, but serves neither CRI v1 nor v1alpha2`;
  return [signOnHost(host, socket, text, { facts: { socket, runtime: name } })];
}

/** A runtime that still runs has not read the broken file yet. */
export function unparsableRuntimeConfig(host: Host): Sign[] {
  const runtime = present(host.runtime);
  if (!runtime?.syntaxError || (runtime.answer !== 'down' && runtime.answer !== 'unasked')) return [];
  const { file, line } = runtime.syntaxError;
  return [signOnHost(host, file, 'The file cannot be parsed', { line, facts: { file, runtime: runtime.name } })];
}
