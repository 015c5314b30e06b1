import { nearest } from '../../text/nearest.js';
import { isShown } from '../objects/shown.js';
import type { State } from '../state.js';
import { type Address, serviceAt } from './addresses.js';
import { groupBy } from './grouping.js';
import { isHeadless, type Service } from './services.js';

/**
 * - `port`: the Service has no such port
 * - `name`: there is no such Service, but one of nearly that name, or of the setting's name
 * - `namespace`: the Service is in another namespace
 */
export interface Mistake {
  wrong: 'port' | 'name' | 'namespace';
  meant: Service;
}

const byNamespace = (state: State) => groupBy(state.all('Service'), ({ metadata }) => metadata.namespace ?? '');
const byName = (state: State) => groupBy(state.all('Service'), ({ metadata }) => metadata.name);

/** A name that only the cluster's DNS can know. Two labels may as well be a domain outside. */
const IN_CLUSTER = /^(?!localhost$)([a-z][a-z0-9-]*)(?:\.([a-z0-9-]+)\.svc(?:\.cluster\.local)?)?$/;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');
const offers = ({ spec }: Service, port: number | undefined): boolean =>
  !port || Boolean(spec?.ports?.some((one) => one.port === port));

/** A headless or an external Service is only a name, behind which any port may answer. */
const hasOnlyItsPorts = (service: Service): boolean =>
  !isHeadless(service) &&
  service.spec?.type !== 'ExternalName' &&
  isShown(service, service.spec?.clusterIP) &&
  Boolean(service.spec?.ports?.length);

function serviceMeant(name: string, port: number | undefined, setting: string, near: Service[]): Service | undefined {
  const stem = lettersOf(setting.replace(/_(?:host(?:name)?|addr(?:ess)?|ur[il]|endpoint)$/i, ''));
  const fitting = near.filter((one) => offers(one, port));
  const alike = nearest(
    name,
    fitting.map(({ metadata }) => metadata.name),
  );
  return (
    near.find(({ metadata }) => lettersOf(metadata.name) === stem) ??
    fitting.find(({ metadata }) => metadata.name === alike)
  );
}

/** What is wrong with an address that a pod of this namespace uses, if the Services show which one was meant. */
export function mistakeIn(
  { host, port }: Address,
  own: string | undefined,
  setting: string,
  state: State,
): Mistake | undefined {
  const service = serviceAt(host, own, state);
  if (service)
    return hasOnlyItsPorts(service) && !offers(service, port) ? { wrong: 'port', meant: service } : undefined;
  const [, name, namespace = own] = IN_CLUSTER.exec(host) ?? [];
  if (!name || state.find('Service', namespace, name) !== 'absent') return undefined;
  const namesakes = (state.derive(byName).get(name) ?? []).filter((one) => offers(one, port));
  if (namesakes.length === 1) return { wrong: 'namespace', meant: namesakes[0] as Service };
  const meant = serviceMeant(name, port, setting, state.derive(byNamespace).get(namespace ?? '') ?? []);
  return meant && { wrong: 'name', meant };
}
