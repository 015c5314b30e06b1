import { type DeadWebhook, deadWebhooks, unavailableApis } from '../cluster/extensions.js';
import { groupBy } from '../cluster/grouping.js';
import { conditionOf, conditionText, type StatusCondition } from '../objects/object-types.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

const isRanchers = ({ service, webhook }: DeadWebhook): boolean =>
  service.name === 'rancher-webhook' || webhook.name.startsWith('rancher.cattle.io');

export function signOfWebhook({ configuration, webhook, service, standing }: DeadWebhook, state: State): Sign {
  const lack = standing === 'absent' ? 'not found' : 'no ready endpoints';
  const text = `Webhook: ${webhook.name} Failure Policy: ${webhook.failurePolicy} Service: ${service.namespace}/${service.name} (${lack})`;
  return signOn(configuration, state, text, {
    subject: { kind: 'Service', namespace: service.namespace, name: service.name },
    facts: {
      webhook: webhook.name,
      service: service.name,
      serviceNamespace: service.namespace,
      serviceIs: standing === 'absent' ? 'gone' : 'down',
      configuration: `${configuration.kind.toLowerCase()}/${configuration.metadata.name}`,
    },
  });
}

/** The webhooks that refuse every request that they cover: Rancher's, or all the others. */
export function blockingWebhooks(whose: 'rancher' | 'other', state: State): Sign[] {
  const blocking = deadWebhooks(state).filter((dead) => dead.isBlocking && isRanchers(dead) === (whose === 'rancher'));
  // A product has many webhooks and one Service. The first stands for them all, so that they are one finding.
  return [...groupBy(blocking, ({ service }) => `${service.namespace}/${service.name}`).values()].flatMap(
    (ofService) => {
      const signs = ofService.map((dead) => signOfWebhook(dead, state));
      return signs.map((sign) => ({ ...sign, facts: { ...sign.facts, webhook: signs[0]?.facts?.webhook } }));
    },
  );
}

export const deadApis = (state: State): Sign[] =>
  unavailableApis(state).map((api) => {
    const available = conditionOf(api, 'Available') as StatusCondition;
    const { group, version, service } = api.spec ?? {};
    return signOn(api, state, conditionText(available), {
      facts: { group, version, reason: available.reason, service: service?.name, serviceNamespace: service?.namespace },
    });
  });
