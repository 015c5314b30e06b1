import type { RancherSides } from '../../engine/describe/connection-flags.js';
import type { Connection } from '../../model/connection.js';
import type { Reason } from '../../text/input-error.js';
import type { Target } from '../../transport/kubernetes/target.js';

/** What Rancher's own record says of a cluster. */
export interface RancherView {
  id: string;
  state: string | undefined;
  /** What its page shows while it is not active. */
  message: string | undefined;
  /** The messages of conditions about reaching it, which may outlast the fault. */
  complaints: string[];
}

/** One cluster of a fleet. */
export interface Member {
  name: string;
  /** Throws an `InputError` for a broken context, which must not stop the others. */
  target(): Target;
  rancher?: RancherView;
  /** How the user's own kubectl reaches it, and Rancher's cluster. */
  connection?: Connection;
  sides?: RancherSides;
}

export interface Roster {
  /** Rancher's address. */
  server?: string;
  members: Member[];
  /** Why there may be more clusters than these. */
  gap?: { source: string; reason: Reason };
}
