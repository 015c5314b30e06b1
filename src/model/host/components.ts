import { MINUTE } from '../../text/time.js';
import { present } from '../lookup.js';
import type { Observation } from '../observation.js';
import type { Host } from './host.js';
import { observationOnHost, observationShown } from './observation.js';
import { serviceOf } from './services.js';
import { unitsDown } from './units.js';

/** Components start together, so one that is missing after this long is not merely late. */
const STARTED_TOGETHER = 2 * MINUTE;

/** A component that is installed as a unit of its own, and is down. */
export const stoppedUnit = (host: Host, name: string): Observation[] =>
  unitsDown(host, new RegExp(`^${name}$`)).map((unit) => observationShown(host, unit, { facts: { unit: name } }));

/** It has no process, though the component beside which it always runs has been up for a while. */
export function missingProcess(host: Host, name: string, beside: string): Observation[] {
  const { startedAt } = present(serviceOf(host, beside)) ?? {};
  if (startedAt === undefined || host.time - startedAt < STARTED_TOGETHER || serviceOf(host, name) !== 'absent')
    return [];
  return [observationOnHost(host, '/proc', `No ${name} process is running`, { confidence: 'likely' })];
}

/** The scheduler and the controller manager exit when they lose the API server, and are then not what is at fault. */
export const stoppedBesideApiServer = (host: Host, name: string): Observation[] =>
  unitsDown(host, /^(?:kube-apiserver|etcd)$/).length
    ? []
    : [...stoppedUnit(host, name), ...missingProcess(host, name, 'kube-apiserver')];
