// Where a program is told to connect, and where its log says that it failed to.
import type { Container, EnvVar, PodSpec } from 'kubernetes-types/core/v1.js';
import { addressIn } from '../../text/masking/plain-values.js';
import { present } from '../lookup.js';
import type { WithAddresses } from '../objects/address-settings.js';
import type { KubeObject, ObjectOf, Pod } from '../objects/object-types.js';
import { containersOf } from '../objects/pod-template.js';
import type { State } from '../state.js';
import { groupBy } from './grouping.js';
import { templateOf } from './selectors.js';

export interface Address {
  host: string;
  port: number | undefined;
}

/** A variable, with the Secret or ConfigMap that gives its value. */
export interface Setting {
  name: string;
  value: string;
  holder?: KubeObject;
}

export interface ConfiguredAddress extends Address {
  container: string;
  hostSetting: Setting;
  portSetting: Setting;
}

export interface FailedAddress extends Address {
  line: string;
  /** The name gave no address, so no connection was tried. */
  isUnresolved: boolean;
}

export const podSpecOf = (owner: KubeObject): PodSpec | undefined =>
  owner.kind === 'Pod' ? (owner as Pod).spec : templateOf(owner)?.spec;

function settingsOf({ env = [], envFrom = [] }: Container, namespace: string | undefined, state: State): Setting[] {
  // A manifest need not name its namespace.
  const holderOf = (kind: string, name = ''): WithAddresses | undefined =>
    present(state.find(kind, namespace, name)) ?? present(state.find(kind, undefined, name));
  const whole = envFrom.flatMap(({ prefix = '', secretRef, configMapRef }) => {
    const holder = secretRef ? holderOf('Secret', secretRef.name) : holderOf('ConfigMap', configMapRef?.name);
    return Object.entries(holder?.addresses ?? {}).map(([key, value]) => ({ name: prefix + key, value, holder }));
  });
  const single = ({ name, value = '', valueFrom: { secretKeyRef, configMapKeyRef } = {} }: EnvVar): Setting => {
    const key = secretKeyRef ?? configMapKeyRef;
    const holder = key && holderOf(secretKeyRef ? 'Secret' : 'ConfigMap', key.name);
    // Of a URL that may hold a password, the scheme and host come first.
    return { name, value: key ? (holder?.addresses?.[key.key] ?? '') : (value.split(' ')[0] as string), holder };
  };
  // A later setting of one name takes the place of an earlier.
  return [...new Map([...whole, ...env.map(single)].map((one) => [one.name, one])).values()];
}

const USUAL_PORTS: Record<string, number> = { http: 80, https: 443 };
const HOST_AND_PORT = /^(?:(?:jdbc:)?([a-z0-9+]+):\/\/)?([a-z0-9][a-z0-9.-]*)(?::(\d+))?$/;
const NAMES_HOST = /host(?:name)?$|addr(?:ess)?$|server$/i;

/** The addresses in the variables of a pod or a workload. `DB_HOST` takes its port from `DB_PORT`. */
export function configuredAddresses(owner: KubeObject, state: State): ConfiguredAddress[] {
  return containersOf(podSpecOf(owner)).flatMap((container) => {
    const settings = settingsOf(container, owner.metadata.namespace, state);
    const byName = new Map(settings.map((one) => [one.name.toUpperCase(), one]));
    return settings.flatMap((hostSetting) => {
      const { name, value } = hostSetting;
      const [, scheme, host, written] = HOST_AND_PORT.exec(addressIn(name, value) ?? '') ?? [];
      if (!host || /^\d+$/.test(host)) return [];
      const beside = NAMES_HOST.test(name) ? byName.get(name.toUpperCase().replace(NAMES_HOST, 'PORT')) : undefined;
      const portSetting = written || !beside ? hostSetting : beside;
      const port = Number(written ?? beside?.value) || (beside ? undefined : USUAL_PORTS[scheme ?? '']);
      return { host, port, container: container.name, hostSetting, portSetting };
    });
  });
}

const HOST = '([a-z0-9][a-z0-9.-]{0,252})';
const UNRESOLVED = new RegExp(
  `(?:lookup|UnknownHostException:|ENOTFOUND|EAI_AGAIN|resolve host:|translate host name|bad address|server can't find|not found in upstream|resolution failed for|Unknown (?:MySQL )?server host) \\\\?["']?${HOST}`,
);
const NOT_CONNECTED =
  /refused|timed? ?out|unreachable|no route to host|(?:failed|unable|can't|cannot) (?:to )?connect/i;
const DIALLED = new RegExp(`(?<![\\w.-])${HOST}:(\\d{2,5})\\b(?!->|[:.]\\d)`, 'g');

/** What the end of a pod's log says that it could not resolve or connect to. */
export function failedAddresses({ metadata }: KubeObject, state: State): FailedAddress[] {
  const lines = state.logTails.get(`${metadata.namespace}/${metadata.name}`)?.split('\n') ?? [];
  const all = lines.flatMap((line): FailedAddress[] => {
    const [, name] = UNRESOLVED.exec(line) ?? [];
    if (name) return [{ host: name.replace(/\.$/, ''), port: undefined, line, isUnresolved: true }];
    const dialled = NOT_CONNECTED.test(line) ? [...line.matchAll(DIALLED)] : [];
    // Neither a time of day nor a place in a source file is an address.
    return dialled
      .filter(([, host = '']) => !/^\d+$|\.(?:go|java|py|js|ts|cs|rb|cc?)$/.test(host))
      .map(([, host = '', port]) => ({ host, port: Number(port), line, isUnresolved: false }));
  });
  return [...new Map(all.map((one) => [`${one.host}:${one.port}`, one])).values()];
}

const servicesByAddress = (state: State) => groupBy(state.all('Service'), ({ spec }) => spec?.clusterIP);

/** The Service that a host name or an address means to a pod of this namespace. */
export function serviceAt(host: string, own: string | undefined, state: State): ObjectOf<'Service'> | undefined {
  const find = (namespace: string | undefined, name = '') => present(state.find('Service', namespace, name));
  const labels = host.replace(/\.svc(?:\..*)?$|\.$/, '').split('.');
  const [last, before] = [labels.at(-1), labels.at(-2)];
  // "db", "db.shop", and a StatefulSet's "db-0.db" or "db-0.db.shop".
  const named = (labels.length <= 3 && find(last, before)) || ((!before || /-\d+$/.test(before)) && find(own, last));
  return named || state.derive(servicesByAddress).get(host)?.[0];
}
