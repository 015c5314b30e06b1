import { webhookConfigurationsIn } from '../cluster/extensions.js';
import { conditionOf } from '../objects/object-types.js';
import type { State } from '../state.js';

// The control plane's log still holds a fault's messages after its cause is removed. These read the objects instead.

interface Message {
  facts: Record<string, string | undefined>;
}

export const isWebhookRemoved = ({ facts: { webhook } }: Message, state: State): boolean =>
  webhook !== undefined &&
  ['Validating', 'Mutating'].every((type) => state.isListed(`${type}WebhookConfiguration`)) &&
  !webhookConfigurationsIn(state).some(({ webhooks }) => webhooks?.some(({ name }) => name.startsWith(webhook)));

/** A pod may complain of an API that is not registered at all. */
export const areApisAvailable = ({ facts: { pod } }: Message, state: State): boolean =>
  pod === undefined &&
  state.isListed('APIService') &&
  state.all('APIService').every((api) => conditionOf(api, 'Available')?.status === 'True');

export const isDeletionOver = ({ facts: { namespace } }: Message, state: State): boolean =>
  state.isListed('Namespace') &&
  !state
    .all('Namespace')
    .some(({ metadata }) => metadata.deletionTimestamp && (!namespace || metadata.name === namespace));
