import type { Sign } from '../checks/sign.js';
import { present } from '../lookup.js';
import type { State } from '../state.js';
import type { Host, Overlay } from './host.js';
import { answerOf, runtimeSays } from './services.js';
import { signOnHost } from './sign.js';

export function missingCniConfig(host: Host): Sign[] {
  const cni = present(host.cni);
  if (!cni || cni.configs.length || runtimeSays(host, 'NetworkReady') !== false) return [];
  return [signOnHost(host, cni.configDir, 'The folder holds no CNI configuration, and NetworkReady is false')];
}

/** A runtime keeps the last configuration that it could load. */
export function invalidCniConfig(host: Host): Sign[] {
  const first = present(host.cni)?.configs[0];
  if (!first || first.network !== undefined) return [];
  const confidence = runtimeSays(host, 'NetworkReady') === false ? 'confirmed' : 'likely';
  const text = 'This file comes first, and is not valid JSON with a name and a plugin';
  return [signOnHost(host, first.file, text, { facts: { file: first.file }, confidence })];
}

export function missingCniPlugins(host: Host): Sign[] {
  const cni = present(host.cni);
  if (!cni) return [];
  const path = cni.binDirs.join(' ');
  return (present(cni.missingPlugins) ?? []).map((plugin) =>
    signOnHost(host, cni.configs[0]?.file ?? cni.configDir, `It calls ${plugin}, which is not in ${path}`, {
      facts: { plugin, path },
      confidence: answerOf(host) ? 'confirmed' : 'likely',
    }),
  );
}

export const hasCniPlugins = (host: Host): boolean =>
  present(present(host.cni)?.missingPlugins ?? 'unknown')?.length === 0;

/** A lone node sends nothing through its overlay. */
const overlaysInUse = (host: Host, state: State): Overlay[] =>
  (present(host.overlays) ?? []).filter(
    ({ hasPeers }) => hasPeers || state.hosts.size > 1 || state.all('Node').length > 1,
  );

export function* blockedOverlays(host: Host, state: State): Generator<Sign> {
  for (const { device, port, blockedBy } of overlaysInUse(host, state)) {
    if (typeof blockedBy === 'string') continue;
    const { source, rule, isCertain } = blockedBy;
    yield signOnHost(host, source, `UDP ${port}, which ${device} receives on, is dropped by: ${rule}`, {
      facts: { port: String(port), device },
      confidence: isCertain ? 'confirmed' : 'possible',
    });
  }
}

/** Only likely: such packets are fragmented, which some networks carry. */
export function* oversizedOverlays(host: Host, state: State): Generator<Sign> {
  for (const { device, mtu, uplink } of overlaysInUse(host, state)) {
    if (!uplink || mtu + uplink.overhead <= uplink.mtu) continue;
    const text = `${device} has MTU ${mtu} and adds ${uplink.overhead} bytes, but ${uplink.device} has MTU ${uplink.mtu}`;
    yield signOnHost(host, 'ip link', text, {
      facts: { mtu: String(uplink.mtu), device, fitting: String(uplink.mtu - uplink.overhead) },
      confidence: 'likely',
    });
  }
}
