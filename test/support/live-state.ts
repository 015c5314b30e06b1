import { expect } from 'vitest';
import { diagnoseEntries } from '../../src/apps/diagnose/cluster.js';
import { admit } from '../../src/model/objects/admit.js';
import { qualifiedKind } from '../../src/model/objects/object-types.js';
import { CHECKED_KINDS } from '../../src/sources/cluster/checked-kinds.js';
import { undeclaredReads } from './needs.js';
import { ago, node, object, SHOP } from './objects.js';

/** The current findings of a live cluster that holds these objects, the namespace shop and the node node-a. */
export async function findingsOf(objects, { denied = [], entries = [] } = {}) {
  const all = [
    { type: 'start', context: 'test', server: 'https://api.test', time: Date.now(), clock: Date.now() },
    ...[SHOP, node('node-a'), objects].flat(9).map((one) => ({ type: 'object', object: admit(structuredClone(one)) })),
    ...CHECKED_KINDS.map(qualifiedKind).flatMap((kind) => (denied.includes(kind) ? [] : { type: 'listed', kind })),
    ...entries,
  ];
  expect(undeclaredReads(all)).toEqual([]);
  const { findings, skipped } = await diagnoseEntries(async (sink) => {
    for (const entry of all) await sink.add(entry);
  });
  expect(skipped).toEqual([]);
  return findings.filter(({ status }) => status === 'current');
}

export const event = (about, reason, message, { age = 5, container, ...more } = {}) =>
  object('Event', `${about.metadata.name}.${reason}.${message}`, {
    involvedObject: { kind: about.kind, ...about.metadata, fieldPath: container && `spec.containers{${container}}` },
    type: 'Warning',
    reason,
    message,
    lastTimestamp: ago(age),
    ...more,
  });
