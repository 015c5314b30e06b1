import type { Container, EnvVar, PodSpec, PodTemplateSpec, Probe } from 'kubernetes-types/core/v1.js';
import { MASK } from './redact.js';

const SECRET_NAME = /pass|pwd|secret|token|key|cred|auth|salt|private|sign|cert|licen[cs]e|pin\b|seed/i;
const SETTING_NAME =
  /(?:^|_)(?:host(?:name|s)?|addr(?:ess)?|server|service|backend|upstream|endpoint|port|mode|level|env|profile|version|region|namespace)$/i;
const WORD = /^[\w.:,-]{0,128}$/;
const PLAIN_VALUE = /^(?:true|false|\d{1,5}|[a-z][a-z0-9.-]{0,200}(?::\d{2,5}|\.svc(?:\.cluster\.local)?))$/;
const URL_START = /^((?:jdbc:)?[a-z][a-z0-9+]{1,20}:\/\/)(?:.*@)?([\w.-]{1,253}(?::\d{1,5})?)(?:[/?]|$)/s;
const WITHHELD = /^(?:(?:jdbc:)?[a-z0-9+]+:\/\/[\w.:-]+ )?\[masked\] #[0-9a-f]{1,4}$/;

/** Sixteen bits: enough to see that a value changed, and too few to find the value by. */
function fingerprint(value: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < value.length; i++) hash = Math.imul(hash ^ value.charCodeAt(i), 0x01000193);
  return `${MASK} #${((hash ^ (hash >>> 16)) & 0xffff).toString(16)}`;
}

const withheld = (value: string): string => (WITHHELD.test(value) ? value : fingerprint(value));

/** Any variable may hold a password, so only addresses and plain settings are kept. */
function safeVariable(variable: EnvVar): EnvVar {
  const { name, value } = variable;
  // The checksum of Rancher's CA is public.
  if (!value || WITHHELD.test(value) || name === 'CATTLE_CA_CHECKSUM') return variable;
  const [, scheme, host] = URL_START.exec(value) ?? [];
  if (host) return value === `${scheme}${host}` ? variable : { name, value: `${scheme}${host} ${fingerprint(value)}` };
  const isPlain = !SECRET_NAME.test(name) && (PLAIN_VALUE.test(value) || (SETTING_NAME.test(name) && WORD.test(value)));
  return isPlain ? variable : { name, value: fingerprint(value) };
}

function safeProbe<P extends Pick<Probe, 'httpGet'>>(probe: P | undefined): P | undefined {
  const httpHeaders = probe?.httpGet?.httpHeaders?.map(({ name, value }) => ({ name, value: withheld(value) }));
  return probe && httpHeaders ? { ...probe, httpGet: { ...probe.httpGet, httpHeaders } } : probe;
}

function safeContainer({ lifecycle: hooks, ...container }: Container): Container {
  return {
    ...container,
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
  };
}

export function safeTemplate({ metadata, spec }: PodTemplateSpec): PodTemplateSpec {
  const annotations = Object.entries(metadata?.annotations ?? {}).map(([key, value]) => [key, withheld(String(value))]);
  return {
    metadata: { labels: metadata?.labels, ...(annotations.length && { annotations: Object.fromEntries(annotations) }) },
    spec: spec && safePodSpec(spec),
  };
}

export const containersOf = (spec: PodSpec | undefined): Container[] => [
  ...(spec?.initContainers ?? []),
  ...(spec?.containers ?? []),
];
