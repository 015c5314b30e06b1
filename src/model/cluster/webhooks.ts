import { type Observation, observationOn } from '../observation.js';
import type { State } from '../state.js';
import { type DeadWebhook, deadWebhooks, webhookConfigurationsIn } from './extensions.js';
import { groupBy } from './grouping.js';

const isRanchers = ({ service, webhook }: DeadWebhook): boolean =>
  service.name === 'rancher-webhook' || webhook.name.startsWith('rancher.cattle.io');

export function observationOfWebhook(
  { configuration, webhook, service, health }: DeadWebhook,
  state: State,
): Observation {
  const lack = health === 'absent' ? 'not found' : 'no ready endpoints';
  const text = `Webhook: ${webhook.name} Failure Policy: ${webhook.failurePolicy} Service: ${service.namespace}/${service.name} (${lack})`;
  return observationOn(configuration, state, text, {
    subject: { kind: 'Service', namespace: service.namespace, name: service.name },
    facts: {
      webhook: webhook.name,
      service: service.name,
      serviceNamespace: service.namespace,
      serviceIs: health === 'absent' ? 'gone' : 'down',
      configuration: `${configuration.kind.toLowerCase()}/${configuration.metadata.name}`,
    },
  });
}

/** The webhooks that refuse every request that they cover: Rancher's, or all the others. */
export function blockingWebhooks(whose: 'rancher' | 'other', state: State): Observation[] {
  const blocking = deadWebhooks(state).filter((dead) => dead.isBlocking && isRanchers(dead) === (whose === 'rancher'));
  // A product has many webhooks and one Service. The first stands for them all, so that they are one finding.
  return [...groupBy(blocking, ({ service }) => `${service.namespace}/${service.name}`).values()].flatMap(
    (ofService) => {
      const seen = ofService.map((dead) => observationOfWebhook(dead, state));
      return seen.map((observation) => ({
        ...observation,
        facts: { ...observation.facts, webhook: seen[0]?.facts?.webhook },
      }));
    },
  );
}

export const isWebhookRemoved = (webhook: string | undefined, state: State): boolean =>
  webhook !== undefined &&
  ['Validating', 'Mutating'].every((type) => state.isListed(`${type}WebhookConfiguration`)) &&
  !webhookConfigurationsIn(state).some(({ webhooks }) => webhooks?.some(({ name }) => name.startsWith(webhook)));
