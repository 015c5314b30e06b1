import { isInFocus } from '../evidence/cluster/dependencies.js';
import { provisioningsIn, type Stage } from '../evidence/rancher/provisioning.js';
import type { State } from '../evidence/state.js';
import { safe } from './quote.js';

/** A machine of a cluster that Rancher has not finished provisioning. */
export interface MachineRow {
  cluster: string;
  name: string;
  host?: string;
  address?: string;
  roles: string[];
  /** The last that it has reached. */
  stage: Stage;
  /** The rest of its cluster waits for it. */
  awaited: boolean;
  /** False if its plan Secret was not read, so that only conditions tell its stage. */
  planRead: boolean;
}

export function machineRows(state: State): MachineRow[] {
  try {
    return provisioningsIn(state)
      .filter(({ machines }) => machines.some(({ stage }) => stage !== 'node-joined'))
      .filter(({ parts }) => parts.some((part) => isInFocus(part, state)))
      .flatMap(({ name, machines, awaited }) =>
        machines.map(({ object, host, address, roles, stage, isPlanRead }) => ({
          cluster: safe(name),
          name: safe(object.metadata.name),
          ...(host && { host: safe(host) }),
          ...(address && { address: safe(address) }),
          roles,
          stage,
          awaited: object === awaited?.object,
          planRead: isPlanRead,
        })),
      );
  } catch (error) {
    // The inspection reports the malformed object.
    if (error instanceof TypeError) return [];
    throw error;
  }
}
