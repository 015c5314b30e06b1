import type { Observation } from '../observation.js';
import type { Host, Setting } from './host.js';

export function observationOnHost(
  host: Host,
  source: string,
  text: string,
  more: Partial<Observation> = {},
): Observation {
  const facts = { ...more.facts, rancherContainer: host.container };
  const subject = { kind: 'Node', name: host.name };
  return { source, line: 0, text, place: { node: host.name }, subject, ...more, facts };
}

/** Where to change a setting, as `/etc/containerd/config.toml:19` or `--cgroup-driver`; undefined for a default. */
export function originOf({ from, file, line, flag }: Setting<unknown>): string | undefined {
  return from === 'default' ? undefined : file ? `${file}${line ? `:${line}` : ''}` : flag;
}

export function sizeText(bytes: number): string {
  const power = Math.min(4, Math.max(0, Math.floor(Math.log2(bytes) / 10)));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
