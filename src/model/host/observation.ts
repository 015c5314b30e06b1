import type { Observation } from '../observation.js';
import type { Host, Setting } from './host.js';
import type { ShownAt } from './shown.js';

export function observationOnHost(
  host: Host,
  source: string,
  text: string,
  more: Partial<Observation> = {},
): Observation {
  const facts = { ...more.facts, rancherContainer: host.container };
  const subject = host.name ? { kind: 'Node', name: host.name } : undefined;
  return { source, line: 0, text, place: { node: host.name || undefined }, subject, ...more, facts };
}

/** With the printed line as its evidence. */
export const observationShown = (host: Host, { at }: { at: ShownAt }, more: Partial<Observation> = {}): Observation =>
  observationOnHost(host, at.source, at.text, { line: at.line, ...more });

/** Where to change a setting, as `/etc/containerd/config.toml:19` or `--cgroup-driver`; undefined for a default. */
export function originOf({ from, file, line, flag }: Setting<unknown>): string | undefined {
  return from === 'default' ? undefined : file ? `${file}${line ? `:${line}` : ''}` : flag;
}

export function sizeText(bytes: number): string {
  const power = Math.min(4, Math.max(0, Math.floor(Math.log2(bytes) / 10)));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
