import type { Host } from '../evidence/host/host.js';
import type { State } from '../evidence/state.js';

/** The node that is being repaired: a site reads one at most. */
export const ownHost = ({ hosts }: State): Host | undefined => hosts.values().next().value;
