import { groupBy } from '../cluster/grouping.js';
import type { Disk, Host, Overlay } from '../host/host.js';
import { type HostView, lastShown, shownOn } from '../host/shown.js';
import type { State } from '../state.js';

/** Where a node keeps its images, pods, logs and etcd. Any other full disk is not the cluster's fault. */
const OF_THE_NODE =
  /^\/(?:var(?:\/lib(?:\/(?:kubelet|containerd|containers|docker|etcd|rancher(?:\/(?:k3s|rke2))?))?|\/log)?)?$/;
const NOT_SHOWN = { free: 0, total: 0 };
const OVERLAY = /^(?:flannel(?:-v6)?\.\d+|vxlan(?:-v6)?\.calico|cilium_vxlan)$/;
const VXLAN_PORT = { calico: 4789, other: 8472 };

function disksIn(views: readonly HostView[]): Disk[] {
  const shown = shownOn({ views }, 'fileSystem', ({ path, measure }) => `${measure} ${path}`);
  return shown
    .filter(({ path }) => OF_THE_NODE.test(path))
    .map(({ path, measure, free, total, percent, at }) => ({
      ...{ path, isWatched: false, space: NOT_SHOWN, inodes: NOT_SHOWN, at },
      // df rounds its share up, and leaves out what is kept for root.
      [measure]: { free: percent >= 100 && free < total / 100 ? 0 : free, total },
    }));
}

function overlaysIn(views: readonly HostView[]): Overlay[] {
  const devices = shownOn({ views }, 'device', ({ name }) => name);
  const usual = lastShown({ views }, 'defaultRoute')?.device;
  return devices
    .filter(({ name }) => OVERLAY.test(name))
    .map(({ name: device, mtu, carrier = usual, at }) => {
      const uplink = devices.find(({ name }) => name === carrier);
      return {
        ...{ device, mtu, at, hasPeers: true, blockedBy: 'unknown' },
        port: VXLAN_PORT[device.includes('calico') ? 'calico' : 'other'],
        uplink: uplink && { device: uplink.name, mtu: uplink.mtu, overhead: device.includes('-v6') ? 70 : 50 },
      };
    });
}

/** A node of which nothing is known but what these outputs show. */
function hostShownBy(name: string, views: readonly HostView[], clock: number): Host {
  return {
    ...{ name, views, time: lastShown({ views }, 'time')?.time ?? clock, isComplete: false, isOnlyShown: true },
    ...{ distro: undefined, dataDir: undefined, container: undefined, hostsEntries: [], certificates: [], logs: [] },
    ...{ addresses: 'unknown', services: 'unknown', kubelet: 'unknown', runtime: 'unknown', cni: 'unknown' },
    ...{ addressStores: 'unknown', apiServer: 'unknown', etcd: 'unknown', kernel: { limits: {} } },
    disks: disksIn(views),
    overlays: overlaysIn(views),
  };
}

/** A certificate's dates are judged only by a time that was printed with them, for the text may be years old. */
function addCertificates(name: string, views: readonly HostView[], state: State): void {
  const times = new Map(shownOn({ views }, 'time').map(({ at, time }) => [at.source, time]));
  const shown = shownOn({ views }, 'certificate', (one) => one.name || one.at);
  for (const { name: subject, notBefore = 0, notAfter, at, seenAt: told, isExpired } of shown) {
    const seenAt = told ?? times.get(at.source) ?? (isExpired ? Math.max(state.clock, notAfter + 1) : undefined);
    const dates = { subject: subject || 'certificate', issuer: subject ? '' : `${at.line}`, notBefore, notAfter };
    const place = { source: at.source, line: at.line, node: name || undefined, name: subject };
    if (seenAt !== undefined)
      state.certificates.push({ ...dates, ...place, names: [], isAuthority: false, printedAt: seenAt });
  }
}

/** `named` are the nodes that messages name. Output that names none is of the only node that anything names, if there is one. */
export function mergeHostViews(state: State, named: Iterable<string>): void {
  const views = state.hostViews.splice(0);
  const [only = '', other] = new Set([...named, ...state.hosts.keys(), ...views.flatMap(({ node }) => node ?? [])]);
  for (const [key, own] of groupBy(views, ({ node }) => `/${node ?? (other ? '' : only)}`)) {
    const name = key.slice(1);
    const read = state.hosts.get(name);
    state.hosts.set(name, read ? { ...read, views: own } : hostShownBy(name, own, state.clock));
    addCertificates(name, own, state);
  }
}
