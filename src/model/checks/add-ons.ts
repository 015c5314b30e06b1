import { MINUTE, SECOND } from '../../text/time.js';
import { isInClosingNamespace } from '../cluster/deletion.js';
import { issuerOf } from '../cluster/dependencies.js';
import { groupBy } from '../cluster/grouping.js';
import { isMadeGood } from '../cluster/made-good.js';
import { isStillIssuing } from '../cluster/new-objects.js';
import { hasCondition } from '../cluster/pod-health.js';
import { JUST_APPLIED } from '../cluster/services.js';
import { conditionOf, conditionText, type KubeObject } from '../objects/object-types.js';
import type { State } from '../state.js';
import { ageText, type Sign, signOn } from './sign.js';

/** Twice Helm's default time-out, after which a run that is still alive marks the release as failed. */
const HELM_RUN = 10 * MINUTE;

/** The record of each release's latest revision. Its labels say all that is needed, so its data is never read. */
function latestReleases(state: State): KubeObject[] {
  const records = [...state.all('Secret'), ...state.all('ConfigMap')].filter(
    (record) => record.metadata.labels?.owner === 'helm' && !isInClosingNamespace(record, state),
  );
  const revision = ({ metadata }: KubeObject): number => Number(metadata.labels?.version);
  const releases = groupBy(records, ({ metadata }) => `${metadata.namespace}/${metadata.labels?.name}`);
  return [...releases.values()].map((history) => history.reduce((a, b) => (revision(b) > revision(a) ? b : a)));
}

export function releasesThatAre(wanted: 'pending' | 'uninstalling' | 'failed', state: State): Sign[] {
  return state.derive(latestReleases).flatMap((record) => {
    const {
      namespace,
      creationTimestamp,
      labels: { name = '', status = '', version, modifiedAt, createdAt } = {},
    } = record.metadata;
    const seconds = modifiedAt ?? createdAt ?? '';
    const since = /^\d{10}$/.test(seconds) ? new Date(Number(seconds) * SECOND).toISOString() : creationTimestamp;
    if (!status.startsWith(wanted) || (wanted !== 'failed' && state.age(since) < HELM_RUN)) return [];
    return signOn(record, state, `NAME: ${name} REVISION: ${version} STATUS: ${status} (${ageText(since, state)})`, {
      subject: { kind: 'HelmRelease', namespace, name },
      facts: { release: name, revision: version, operation: status.split('-')[1] },
    });
  });
}

const FIRST_SYNC = 30 * SECOND;

export function* unreadyIssuers(state: State): Generator<Sign> {
  for (const issuer of [...state.all('Issuer.cert-manager.io'), ...state.all('ClusterIssuer.cert-manager.io')]) {
    const ready = conditionOf(issuer, 'Ready');
    if (ready?.status === 'False')
      yield signOn(issuer, state, conditionText(ready), { facts: { issuer: issuer.metadata.name } });
  }
  for (const certificate of state.all('Certificate.cert-manager.io')) {
    const issuer = issuerOf(certificate);
    const isWaiting =
      !hasCondition(certificate, 'Ready') && state.age(certificate.metadata.creationTimestamp) >= JUST_APPLIED;
    if (issuer && isWaiting && state.findSubject(issuer) === 'absent')
      yield signOn(certificate, state, `Issuer Ref: ${issuer.kind} ${issuer.name} (not found)`, {
        facts: { issuer: issuer.name },
      });
  }
}

export function* unreadyCertificates(state: State): Generator<Sign> {
  for (const certificate of state.all('Certificate.cert-manager.io')) {
    const ready = conditionOf(certificate, 'Ready');
    const facts = { certificate: certificate.metadata.name };
    if (
      ready &&
      ready.status !== 'True' &&
      !isInClosingNamespace(certificate, state) &&
      !isMadeGood(ready.message ?? '', certificate.metadata.namespace, state) &&
      !isStillIssuing(ready, certificate, state)
    )
      yield signOn(certificate, state, conditionText(ready), { facts });
    else if (!ready && state.survey && state.age(certificate.metadata.creationTimestamp) >= FIRST_SYNC)
      yield signOn(certificate, state, 'Conditions: <none>', { facts: { ...facts, unseen: 'yes' } });
  }
}
