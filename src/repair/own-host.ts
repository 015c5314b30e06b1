import type { Host } from '../model/host/host.js';
import type { State } from '../model/state.js';

/** The node that is being repaired: a site reads one at most. */
export const ownHost = ({ hosts }: State): Host | undefined => hosts.values().next().value;
