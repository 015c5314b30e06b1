import { present } from '../lookup.js';
import type { State } from '../state.js';
import type { Host, Overlay } from './host.js';

/** A lone node sends nothing through its overlay. */
export const overlaysInUse = (host: Host, state: State): Overlay[] =>
  (present(host.overlays) ?? []).filter(
    ({ hasPeers }) => hasPeers || state.hosts.size > 1 || state.all('Node').length > 1,
  );
