import { MINUTE } from '../../text/time.js';
import type { Host } from './host.js';
import { type Shown, shownOn } from './shown.js';

/** A service that is going to fail at its start has done so by now. */
const SETTLED = MINUTE;

const unitsOf = (host: Host | undefined, names: RegExp): Shown<'unit'>[] =>
  shownOn(host, 'unit', ({ name }) => name).filter(({ name }) => names.test(name));

export const KUBELET_UNIT = /^kubelet$/;
export const SUPERVISOR_UNIT = /^(?:k3s(?:-.+)?|rke2-(?:server|agent))$/;
export const RUNTIME_UNIT = /^(?:containerd|crio|docker|cri-docker)$/;

/**
 * The units of this name that should run and do not. A node has only one of an agent and a server, or of the runtimes, so
 * one that is merely stopped counts only if it is enabled and none of the others runs.
 */
export function unitsDown(host: Host | undefined, names: RegExp): Shown<'unit'>[] {
  const units = unitsOf(host, names);
  const isAnyUp = units.some(({ state }) => state === 'active');
  return units.filter(
    ({ state, isEnabled }) =>
      (state === 'inactive' && isEnabled && !isAnyUp) || (/failed|restarting/.test(state) && isEnabled !== false),
  );
}

/** One that is stopped, where none runs. That bears out a complaint, but alone may be a unit that is not installed. */
export function unitStopped(host: Host | undefined, names: RegExp): Shown<'unit'> | undefined {
  const units = unitsOf(host, names);
  return units.every(({ state }) => state === 'inactive') ? units[0] : undefined;
}

/** Which of a node's units should run is known only from all of them, and one may have been lost from the text. */
export const confidenceOf = ({ name, state }: Shown<'unit'>): 'likely' | undefined =>
  state === 'inactive' && name !== 'kubelet' ? 'likely' : undefined;

export const hasUnitSettled = (host: Host | undefined, names: RegExp): boolean =>
  !unitsDown(host, names).length &&
  unitsOf(host, names).some(({ state, age = 0 }) => state === 'active' && age >= SETTLED);
