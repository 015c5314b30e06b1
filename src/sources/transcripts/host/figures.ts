import type { Figure } from '../../../model/host/shown.js';
import type { Command, Reader } from '../output.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

const runs =
  (name: string, ...words: string[]) =>
  ({ program, args }: Command): boolean =>
    program === name && words.every((word) => args.includes(word));
const countsIn =
  (folder: RegExp) =>
  ({ args, rest }: Command): boolean =>
    rest === '| wc -l' && args.some((arg) => folder.test(arg));
const opens =
  (file: RegExp) =>
  ({ program, args }: Command): boolean =>
    /^(?:cat|grep)$/.test(program) && args.some((arg) => file.test(arg));
const NUMBER = /^(\d{1,9})$/;

/** Commands that are run for one kind of figure or word, and the line that holds it. */
const FORMS: [name: string, reads: (command: Command) => boolean, of: Figure['of'], line: RegExp][] = [
  ['nproc', runs('nproc'), 'cpus', NUMBER],
  ['hostname', ({ program, args }) => program === 'hostname' && !args.length, 'hostName', /^([\w.-]+)$/],
  ['sha256sum', ({ rest }) => rest.endsWith('| sha256sum'), 'digest', /^([\da-f]{64})\s+-$/],
  ['the count of inotify instances', countsIn(/^anon_inode:inotify$/), 'inotifyInstances', NUMBER],
  ['the count of open files', countsIn(/^\/proc\/\w+\/fd$/), 'openFiles', NUMBER],
  ['/proc/PID/limits', opens(/^\/proc\/\w+\/limits$/), 'openFilesLimit', /^Max open files\s+(\d+)/],
  ['/proc/PID/cgroup', opens(/^\/proc\/\S+\/cgroup$/), 'cgroup', /^\d+:[^:]*:(\/\S*)$/],
  ['cgroup.controllers', opens(/\/cgroup\.controllers$/), 'controllers', /^\S*\/cgroup\.controllers:([a-z_ ]+)$/],
  ['/proc/filesystems', opens(/^\/proc\/filesystems$/), 'fileSystemType', /^(?:nodev\s+)?(\w+)$/],
  ["AppArmor's profiles", opens(/\/apparmor\/profiles$/), 'profile', /^(\S+) \(\w+\)$/],
  [
    'etcdctl -w fields',
    ({ args }) => args.includes('endpoint') && args.includes('fields'),
    'clusterId',
    /^"ClusterID" : (\d+)$/,
  ],
  ['vmstat', runs('vmstat'), 'diskWait', /^(?:\d+\s+){15}(\d+)\s+\d+(?:\s+\d+)?$/],
  ['iostat', runs('iostat'), 'diskWait', /^(?:[\d.]+\s+){3}([\d.]+)\s+[\d.]+\s+[\d.]+$/],
  ['du', runs('du'), 'folderSize', /^(\d[\d.,]*[KMGT]?\s+\/\S*)$/],
  ['ps by memory', runs('ps', '--sort=-rss'), 'processSize', /^\d+\s+\d+\s+(\S.*)$/],
  ['ps by threads', runs('ps', 'comm='), 'processThreads', /^\d+ (\S.*)$/],
  ['ps by state', runs('ps', 'state,pid,wchan:24,comm'), 'blockedProcess', /^D\s+\d+\s+\S+\s+(\S.*)$/],
  ['conntrack -L', runs('conntrack', '-L'), 'busySource', /^\d+ src=(\S+)$/],
  ['tracepath', runs('tracepath'), 'pathMtu', /^Resume: pmtu (\d+)/],
  ['tcpdump', runs('tcpdump'), 'packets', /^(\d+) packets? captured$/],
  ['lsblk', runs('lsblk'), 'multipathDevice', /^[├└│─|`\s-]*(\w+)\s+mpath_member\b/],
  ['iptables --version', runs('iptables', '--version'), 'iptablesMode', /^iptables v\S+ \((\w+)\)$/],
  [
    'ctr plugins ls',
    runs('ctr', 'plugins'),
    'criPlugin',
    /^io\.containerd\.(?:grpc\.v1\s+cri|cri\.v1\s+\w+)\s+\S+\s+(\w+)$/,
  ],
  ['calicoctl ipam show', runs('calicoctl', 'show'), 'freeInPool', /^\| IP Pool\s+\|(?:[^|]+\|){3} (\d+) /],
  ['calicoctl ipam check', runs('calicoctl', 'check'), 'poolProblems', /^Check complete; found (\d+) problems/],
  ['helm repo list', runs('helm', 'repo', 'list'), 'chartRepository', /^(\S+)\s+https?:\/\/\S+$/],
  ['helm search repo', runs('helm', 'search', 'repo'), 'chartVersion', /^\S+\/\S+\s+(v?\d\S*)\s/],
  [
    "the API server's rejections",
    ({ args, rest }) => args.includes('/metrics') && rest.includes('apiserver_flowcontrol_rejected'),
    'rejections',
    /^apiserver_flowcontrol_rejected_requests_total\{[^}]*\} (\S+)$/,
  ],
];

export const figures: Reader[] = FORMS.map(([name, reads, of, line]) =>
  hostReader({
    name,
    reads,
    *items(lines): Generator<Item> {
      for (const [index, value = ''] of rowsOf(lines, line)) yield [index, 'figure', { of, value }];
    },
  }),
);
