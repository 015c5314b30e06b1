import { SocketAddress } from 'node:net';
import { posix } from 'node:path';
import type { CgroupDriver } from '../../model/host/host.js';
import type { Machine } from '../../sources/node/machine.js';
import type { NodeFiles } from '../../sources/node/node-files.js';

// What the kernel says of the pods, whatever the runtime believes.

const processFolders = (files: NodeFiles): string[] => files.paths('/proc', /^\d+$/);

/** Every address of every network namespace in which something runs. Undefined if the processes cannot be seen. */
export function addressesInUse({ files: loud, processes }: Machine): Set<string> | undefined {
  const files = loud.quietly();
  if (processes === 'unknown' || files.text('/proc/1/net/fib_trie') === undefined) return undefined;
  const [namespaces, addresses] = [new Set<string>(), new Set<string>()];
  for (const folder of processFolders(files)) {
    const namespace = files.link(`${folder}/ns/net`) ?? folder;
    const routes = namespaces.has(namespace) ? undefined : files.text(`${folder}/net/fib_trie`);
    if (routes === undefined) continue;
    namespaces.add(namespace);
    for (const [, address = ''] of routes.matchAll(/\|-- ([\d.]+)\n +\/32 host LOCAL/g)) addresses.add(address);
    for (const [digits] of files.text(`${folder}/net/if_inet6`)?.matchAll(/^[0-9a-f]{32}/gm) ?? [])
      addresses.add(new SocketAddress({ address: digits.replace(/.{4}(?!$)/g, '$&:'), family: 'ipv6' }).address);
  }
  return addresses;
}

/** The drivers by which the kubelet named the cgroups that these sandboxes run in. */
export function driversOfSandboxes({ files: loud }: Machine, ids: readonly string[]): Set<CgroupDriver> {
  const [files, wanted, drivers] = [loud.quietly(), new Set(ids), new Set<CgroupDriver>()];
  for (const folder of ids.length ? processFolders(files) : []) {
    for (const line of files.text(`${folder}/cgroup`)?.split('\n') ?? []) {
      if (!line.match(/[0-9a-f]{64}/g)?.some((id) => wanted.has(id))) continue;
      if (/kubepods[\w-]*\.slice/.test(line)) drivers.add('systemd');
      else if (line.includes('/kubepods/')) drivers.add('cgroupfs');
    }
  }
  return drivers;
}

export interface Worker {
  pid: string;
  program: string;
  /** In uninterruptible sleep, as on a dead mount or disk. */
  isBlocked: boolean;
  /** The file whose lock it waits for, and who has that. */
  awaits?: { file: string; holder: Worker } | undefined;
}

function workerAt(files: NodeFiles, pid: string): Worker {
  const program = posix.basename(files.text(`/proc/${pid}/cmdline`)?.split('\0')[0] ?? '');
  return { pid, program, isBlocked: /\) D [^)]*$/.test(files.text(`/proc/${pid}/stat`) ?? '') };
}

/** /proc/locks lists each lock, then with an arrow those who wait for it, under one number. */
function lockAwaitedBy(files: NodeFiles, pid: string): Worker['awaits'] {
  const rows = [...(files.text('/proc/locks') ?? '').matchAll(/^(\d+): +(-> +)?\w+ +\w+ +\w+ +(\d+) \w+:\w+:(\d+)/gm)];
  const [, number, , , inode] = rows.find((row) => row[2] && row[3] === pid) ?? [];
  const holder = rows.find((row) => !row[2] && row[1] === number)?.[3];
  if (!holder) return undefined;
  const open = files.paths(`/proc/${pid}/fdinfo`).find((info) => files.text(info)?.includes(`ino:\t${inode}\n`));
  const file = (open && files.link(open.replace('fdinfo', 'fd'))) ?? `inode ${inode}`;
  return { file, holder: workerAt(files, holder) };
}

/** The network plugins and OCI runtimes that are at work on this sandbox or container. A shim only if it is blocked. */
export function workersOn({ files: loud }: Machine, id: string): Worker[] {
  const files = loud.quietly();
  return processFolders(files).flatMap((folder) => {
    const isPlugin = files.text(`${folder}/environ`)?.split('\0').includes(`CNI_CONTAINERID=${id}`);
    if (!isPlugin && !files.text(`${folder}/cmdline`)?.split('\0').includes(id)) return [];
    const worker = workerAt(files, posix.basename(folder));
    const isAtWork = isPlugin || worker.isBlocked || /^(?:runc|crun|runsc)$/.test(worker.program);
    return isAtWork ? { ...worker, awaits: lockAwaitedBy(files, worker.pid) } : [];
  });
}

/** The sandboxes that a network plugin is at work on, however long that has taken. */
export function sandboxesBeingSetUp({ files: loud }: Machine): string[] {
  const files = loud.quietly();
  return processFolders(files).flatMap(
    (folder) => /(?:^|\0)CNI_CONTAINERID=([^\0]+)/.exec(files.text(`${folder}/environ`) ?? '')?.[1] ?? [],
  );
}
