import { safe } from '../../text/masking/redact.js';
import { isInFocus } from '../cluster/dependencies.js';
import { installLogsOf, type Stage } from '../rancher/machine.js';
import { provisioningsIn } from '../rancher/provisioning.js';
import type { State } from '../state.js';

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
  /** For the awaited one: the commands that show its install logs. */
  logs?: string[];
}

export function machineRows(state: State): MachineRow[] {
  return provisioningsIn(state)
    .filter(({ machines, awaited }) => awaited || machines.some(({ stage }) => stage !== 'node-joined'))
    .filter(({ parts }) => parts.some((part) => isInFocus(part, state)))
    .flatMap(({ name, version, machines, awaited }) =>
      machines.map(({ object, host, address, roles, stage, plan }) => ({
        cluster: safe(name),
        name: safe(object.metadata.name),
        ...(host && { host: safe(host) }),
        ...(address && { address: safe(address) }),
        roles,
        stage,
        awaited: object === awaited?.object,
        planRead: Boolean(plan),
        ...(object === awaited?.object && { logs: installLogsOf(awaited, version) }),
      })),
    );
}
