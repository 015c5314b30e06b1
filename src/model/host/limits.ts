import type { Observation } from '../observation.js';
import type { Host, Kernel } from './host.js';
import { observationOnHost } from './observation.js';

const AT_LIMIT = 0.99;

const LIMIT_NAMES: Record<keyof Kernel['limits'], string> = {
  connections: 'net.netfilter.nf_conntrack_max',
  files: 'fs.file-max',
  inotify: 'fs.inotify.max_user_instances',
  tasks: 'kernel.pid_max',
};

export function reachedLimit(host: Host, name: keyof Kernel['limits']): Observation[] {
  const limit = host.kernel.limits[name];
  if (!limit?.most || limit.used < limit.most * AT_LIMIT) return [];
  const source = `/proc/sys/${LIMIT_NAMES[name].replaceAll('.', '/')}`;
  const text = `${limit.used} in use, and ${LIMIT_NAMES[name]} = ${limit.most}`;
  // An inotify instance that a child inherited is counted twice.
  const more: Partial<Observation> = name === 'inotify' ? { facts: { inotify: 'yes' }, confidence: 'likely' } : {};
  return [observationOnHost(host, source, text, more)];
}
