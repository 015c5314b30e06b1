import type { ValidatingWebhook } from 'kubernetes-types/admissionregistration/v1.js';
import { MINUTE } from '../../text/time.js';
import { present } from '../lookup.js';
import { conditionOf, type KubeObject, type ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';
import { isSelected } from './selectors.js';
import { isBroken, JUST_APPLIED, type Service, type ServiceHealth, serviceHealth } from './services.js';

export type WebhookConfiguration = ObjectOf<'ValidatingWebhookConfiguration'>;
export type APIService = ObjectOf<'APIService'>;

export interface DeadWebhook {
  configuration: WebhookConfiguration;
  webhook: ValidatingWebhook;
  service: { namespace: string; name: string };
  health: ServiceHealth | 'absent';
  /** Requests fail while it is down; otherwise they pass unchecked. */
  isBlocking: boolean;
}

export const webhookConfigurationsIn = (state: State): WebhookConfiguration[] => [
  ...state.all('ValidatingWebhookConfiguration'),
  ...state.all('MutatingWebhookConfiguration'),
];

function findDeadWebhooks(state: State): DeadWebhook[] {
  return webhookConfigurationsIn(state).flatMap((configuration) =>
    (configuration.webhooks ?? []).flatMap((webhook) => {
      const { service } = webhook.clientConfig;
      const found =
        service && webhook.rules?.length ? state.find('Service', service.namespace, service.name) : 'unknown';
      if (!service || found === 'unknown') return [];
      const health = found === 'absent' ? found : serviceHealth(found, state);
      const isNew = state.age(configuration.metadata.creationTimestamp) < JUST_APPLIED;
      const isDead = health === 'absent' ? !isNew : health === 'idle' || isBroken(health);
      return isDead ? { configuration, webhook, service, health, isBlocking: webhook.failurePolicy !== 'Ignore' } : [];
    }),
  );
}

/** The webhooks whose Service is gone or has nothing behind it. */
export const deadWebhooks = (state: State): DeadWebhook[] => state.derive(findDeadWebhooks);

/** Whether the webhook is asked about a change to this object, such as the removal of a finalizer. */
export function coversUpdateOf(webhook: ValidatingWebhook, object: KubeObject, state: State): boolean {
  const { rules = [], namespaceSelector, objectSelector } = webhook;
  const { apiVersion = '', kind, metadata } = object;
  const home = kind === 'Namespace' ? object : present(state.find('Namespace', undefined, metadata.namespace ?? ''));
  if (!isSelected(metadata.labels, objectSelector) || (home && !isSelected(home.metadata.labels, namespaceSelector)))
    return false;
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  const stem = kind.toLowerCase().replace(/y$/, '');
  const isOfKind = (resource: string): boolean =>
    /^\*(?:\/\*)?$/.test(resource) || resource.replace(stem, '').match(/^(?:s|es|ies|ys|)$/) !== null;
  // The library's type leaves out the fields that a rule inlines.
  return (rules as Partial<Record<'operations' | 'apiGroups' | 'resources', string[]>>[]).some(
    ({ operations, apiGroups, resources }) =>
      operations?.some((one) => one === '*' || one === 'UPDATE') &&
      apiGroups?.some((one) => one === '*' || one === group) &&
      resources?.some(isOfKind),
  );
}

export function serviceOf({ spec }: APIService, state: State): Service | undefined {
  return present(state.find('Service', spec?.service?.namespace, spec?.service?.name ?? ''));
}

/** Whether it is down for no better reason than that its pods are starting. */
export function isComingUp(api: APIService, state: State): boolean {
  const service = serviceOf(api, state);
  const health = service && serviceHealth(service, state);
  const isRecent = state.age(conditionOf(api, 'Available')?.lastTransitionTime) < MINUTE;
  return health === 'starting' || (health === 'serving' && isRecent);
}

export const unavailableApis = (state: State): APIService[] =>
  state.all('APIService').filter((api) => conditionOf(api, 'Available')?.status === 'False' && !isComingUp(api, state));
