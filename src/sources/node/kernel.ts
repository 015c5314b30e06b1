import { readdirSync, readlinkSync, statfsSync } from 'node:fs';
import type { Disk, Kernel } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import type { Machine } from './machine.js';
import type { NodeFiles } from './node-files.js';
import { bootTimeOf } from './processes.js';
import { SYSTEM_FOLDERS } from './programs.js';

/** About a second's worth. The count is then too low, which raises nothing. */
const MOST_DESCRIPTORS = 200_000;

/** Root's, since the limit is for each user, and the kubelet and the runtime are root. */
function inotifyInstances(files: NodeFiles): number {
  let [seen, instances] = [0, 0];
  for (const folder of files.paths('/proc', /^\d+$/)) {
    if (seen > MOST_DESCRIPTORS || present(files.stat(folder))?.uid !== 0) continue;
    files.attempt(`${folder}/fd`, (located) => {
      for (const name of readdirSync(located)) {
        seen++;
        if (readlinkSync(`${located}/${name}`) === 'anon_inode:inotify') instances++;
      }
      return 'absent';
    });
  }
  return instances;
}

export function readKernel({ files: loud, processes, isLive }: Machine): Kernel {
  const files = loud.quietly();
  const numbers = (name: string): number[] =>
    files
      .text(`/proc/${name}`)
      ?.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  const limit = (used: number | undefined, [most]: number[]) =>
    used !== undefined && most ? { used, most } : undefined;
  // /proc/sys/net shows the network of whoever reads it, which is not a container's that is read from outside.
  const isOurNetwork = isLive || !files.link('/proc/1/ns/net');
  const network = (name: string): number[] => (isOurNetwork ? numbers(`sys/net/${name}`) : []);
  const [[forwards], [filters]] = [network('ipv4/ip_forward'), network('bridge/bridge-nf-call-iptables')];
  const isRunning = processes !== 'unknown';
  return {
    bootedAt: bootTimeOf(files),
    hasSystemd: isRunning
      ? files.has('/run/systemd/system') || /systemd/.test(files.text('/proc/1/comm') ?? 'systemd')
      : undefined,
    hasIptables: isRunning ? SYSTEM_FOLDERS.some((folder) => files.has(`${folder}/iptables`)) : undefined,
    swapDevices: files.text('/proc/swaps')?.match(/^\/\S+/gm) ?? (files.has('/proc/swaps') ? [] : undefined),
    forwardsIpv4: forwards === undefined ? undefined : forwards > 0,
    bridgeFilter: forwards === undefined ? undefined : filters === undefined ? 'unloaded' : filters ? 'on' : 'off',
    limits: {
      connections: limit(network('netfilter/nf_conntrack_count')[0], network('netfilter/nf_conntrack_max')),
      files: limit(numbers('sys/fs/file-nr')[0], numbers('sys/fs/file-max')),
      inotify: limit(isRunning ? inotifyInstances(files) : undefined, numbers('sys/fs/inotify/max_user_instances')),
      tasks: limit(numbers('loadavg')[4], numbers('sys/kernel/pid_max')),
    },
  };
}

/** Each file system once. A copy of a node lies on some other machine's disk. */
export function readDisks(machine: Machine, watched: string[], others: string[]): Disk[] | 'unknown' {
  if (!machine.isLive && !machine.container?.id) return 'unknown';
  const devices = new Set<number>();
  return [...watched, ...others].flatMap((path) => {
    const device = present(machine.files.stat(path))?.dev;
    if (device === undefined || devices.has(device)) return [];
    devices.add(device);
    const usage = present(machine.files.attempt(path, (located) => statfsSync(located)));
    if (!usage) return [];
    return {
      path,
      isWatched: watched.includes(path),
      space: { free: usage.bavail * usage.bsize, total: usage.blocks * usage.bsize },
      inodes: { free: usage.ffree, total: usage.files },
    };
  });
}
