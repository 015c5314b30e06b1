// When the repair of a full etcd refuses. It runs against a real etcd in e2e/repair-etcd.test.ts.
import { expect, test } from 'vitest';
import { fullEtcd } from '../../src/repair/repairs/full-etcd.js';

test.each([
  ['No etcd member on this machine', 'unknown'],
  ['corrupt data', { alarms: ['NOSPACE', 'CORRUPT'], leader: 'a' }],
  ['no leader', { alarms: ['NOSPACE'] }],
  ['is a learner', { alarms: ['NOSPACE'], leader: 'b', member: 'a', members: [{ id: 'a', isLearner: true }] }],
])('a full etcd is refused: %s', async (words, status) => {
  const state = { hosts: new Map([['a', { etcd: { endpoint: 'http://etcd.invalid', status } }]]) };
  expect((await fullEtcd.plan({ state, site: { machine: {} } })).reason.en).toContain(words);
});
