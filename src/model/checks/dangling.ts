import type { PodSpec } from 'kubernetes-types/core/v1.js';
import { isInClosingNamespace } from '../cluster/deletion.js';
import { deadWebhooks } from '../cluster/extensions.js';
import { controllerOf } from '../cluster/owners.js';
import { templateOf, workloadsIn } from '../cluster/selectors.js';
import { JUST_APPLIED, serviceStanding } from '../cluster/services.js';
import type { KubeObject } from '../objects/object-types.js';
import type { State } from '../state.js';
import { signOfWebhook } from './extensions.js';
import { isHeadless } from './networking.js';
import { labelsText, type Sign, signOn } from './sign.js';
import { classesOfVolumes } from './storage.js';

type Reference = [from: KubeObject, field: string, kind: string, name: string | undefined];

const pullSecrets = (from: KubeObject, spec: PodSpec | undefined): Reference[] =>
  spec?.imagePullSecrets?.map(({ name }) => [from, 'imagePullSecrets', 'Secret', name]) ?? [];

function* references(state: State): Generator<Reference> {
  for (const owner of [...workloadsIn(state), ...state.all('CronJob')])
    yield* pullSecrets(owner, templateOf(owner)?.spec);
  for (const pod of state.all('Pod')) yield* controllerOf(pod) ? [] : pullSecrets(pod, pod.spec);
  for (const set of state.all('StatefulSet')) {
    yield [set, 'serviceName', 'Service', set.spec?.serviceName];
    for (const { spec } of set.spec?.volumeClaimTemplates ?? []) {
      if (!state.derive(classesOfVolumes).has(spec?.storageClassName ?? ''))
        yield [set, 'volumeClaimTemplates', 'StorageClass', spec?.storageClassName];
    }
  }
  for (const scaler of state.all('HorizontalPodAutoscaler'))
    yield [scaler, 'scaleTargetRef', scaler.spec?.scaleTargetRef.kind ?? '', scaler.spec?.scaleTargetRef.name];
}

/** References to what is not there, which break nothing that runs now. */
export function* danglingReferences(state: State): Generator<Sign> {
  for (const [from, field, missingKind, missing] of references(state)) {
    const { namespace, creationTimestamp } = from.metadata;
    if (!missing || state.age(creationTimestamp) < JUST_APPLIED || isInClosingNamespace(from, state)) continue;
    if (state.find(missingKind, missingKind === 'StorageClass' ? undefined : namespace, missing) === 'absent')
      yield signOn(from, state, `${field}: ${missingKind} ${missing} (not found)`, {
        facts: { field, missingKind, missing },
      });
  }
  for (const service of state.all('Service')) {
    if (!isHeadless(service) || serviceStanding(service, state) !== 'unmatched') continue;
    const missing = labelsText(service.spec?.selector);
    yield signOn(service, state, `Selector: ${missing} (pods: 0)`, {
      facts: { field: 'selector', missingKind: 'Pod', missing },
    });
  }
  for (const dead of deadWebhooks(state).filter(({ isBlocking }) => !isBlocking)) {
    const { text } = signOfWebhook(dead, state);
    const facts = {
      field: 'webhooks',
      missingKind: 'Service',
      missing: `${dead.service.namespace}/${dead.service.name}`,
    };
    yield signOn(dead.configuration, state, text, { facts });
  }
}
