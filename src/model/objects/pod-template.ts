import type { Container, EnvVar, PodSpec, PodTemplateSpec, Probe, Volume } from 'kubernetes-types/core/v1.js';
import { plainArguments } from '../../text/masking/plain-arguments.js';
import { inPlaceOf, isPlainSetting, originOf } from '../../text/masking/plain-values.js';

const WITHHELD = /^(?:(?:jdbc:)?[a-z0-9+]+:\/\/[\w.:-]+ )?\[masked\] #[0-9a-f]{1,4}$/;

const withheld = (value: string): string => (WITHHELD.test(value) ? value : inPlaceOf(value));

const allWithheld = (values: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, withheld(String(value))]));

/** `AUTH_HOST` is the host of a service called auth. */
const isServiceAddress = (name: string, value: string): boolean =>
  /_(?:host|addr|address|port)$/i.test(name) && isPlainSetting(name.replace(/auth/gi, ''), value);

/** Any variable may hold a password, so only addresses and plain settings are kept. */
function safeVariable(variable: EnvVar): EnvVar {
  const { name, value } = variable;
  // The checksum of Rancher's CA is public.
  if (!value || WITHHELD.test(value) || name === 'CATTLE_CA_CHECKSUM') return variable;
  const origin = originOf(value);
  if (origin) return value === origin ? variable : { name, value: `${origin} ${inPlaceOf(value)}` };
  return isPlainSetting(name, value) || isServiceAddress(name, value) ? variable : { name, value: inPlaceOf(value) };
}

function safeProbe<P extends Pick<Probe, 'httpGet' | 'exec'>>(probe: P | undefined): P | undefined {
  if (probe?.exec?.command) return { ...probe, exec: { command: plainArguments(probe.exec.command) } };
  const httpHeaders = probe?.httpGet?.httpHeaders?.map(({ name, value }) => ({ name, value: withheld(value) }));
  return probe && httpHeaders ? { ...probe, httpGet: { ...probe.httpGet, httpHeaders } } : probe;
}

/** A driver's options may hold its password. */
function safeVolume(volume: Volume): Volume {
  const { csi, flexVolume } = volume;
  if (csi?.volumeAttributes) return { ...volume, csi: { ...csi, volumeAttributes: allWithheld(csi.volumeAttributes) } };
  return flexVolume?.options
    ? { ...volume, flexVolume: { ...flexVolume, options: allWithheld(flexVolume.options) } }
    : volume;
}

function safeContainer({ lifecycle: hooks, ...container }: Container): Container {
  return {
    ...container,
    command: container.command && plainArguments(container.command),
    args: container.args && plainArguments(container.args, container.command ?? []),
    env: container.env?.map(safeVariable),
    livenessProbe: safeProbe(container.livenessProbe),
    readinessProbe: safeProbe(container.readinessProbe),
    startupProbe: safeProbe(container.startupProbe),
    lifecycle: hooks && { postStart: safeProbe(hooks.postStart), preStop: safeProbe(hooks.preStop) },
  };
}

/** The spec without the values in it that may be secret. */
export function safePodSpec({ ephemeralContainers: _, ...spec }: PodSpec): PodSpec {
  return {
    ...spec,
    containers: spec.containers?.map(safeContainer) ?? [],
    initContainers: spec.initContainers?.map(safeContainer),
    volumes: spec.volumes?.map(safeVolume),
  };
}

export function safeTemplate({ metadata, spec }: PodTemplateSpec): PodTemplateSpec {
  const annotations = allWithheld(metadata?.annotations ?? {});
  return {
    metadata: { labels: metadata?.labels, ...(Object.keys(annotations).length && { annotations }) },
    spec: spec && safePodSpec(spec),
  };
}

export const containersOf = (spec: PodSpec | undefined): Container[] => [
  ...(spec?.initContainers ?? []),
  ...(spec?.containers ?? []),
];
