import { type Lookup, present } from '../lookup.js';
import type { State } from '../state.js';
import type { Host, RuntimeAnswer, Service } from './host.js';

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

export const isSupervisorDown = (host: Host): boolean => {
  const supervisor = supervisorOf(host);
  return supervisor !== undefined && serviceOf(host, supervisor) === 'absent';
};
