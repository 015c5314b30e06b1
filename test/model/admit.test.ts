import { expect, test } from 'vitest';
import { admit } from '../../src/model/objects/admit.js';

const podWith = (container) => ({ kind: 'Pod', metadata: { name: 'a' }, spec: { containers: [container] } });

test("a manifest's nulls, bare numbers and left-out fields are read as the API server's types", () => {
  const { spec } = admit(podWith({ env: null, resources: { limits: { cpu: 1, memory: null } } }));
  expect(spec.containers).toEqual([{ name: '', resources: { limits: { cpu: '1' } } }]);
});

test.each([null, 'web', { name: {} }, { env: {} }, { env: [null] }, { ports: [{ containerPort: 'http' }] }])(
  'a pod with the container %j is refused',
  (container) => expect(admit(podWith(container))).toBeUndefined(),
);

test.each([null, [], {}, { kind: 'Pod' }, { kind: 'Pod', metadata: { name: 'a', labels: [] } }])(
  '%j is no object',
  (value) => expect(admit(value)).toBeUndefined(),
);

test.each([
  [{ conditions: { a: { type: 'Ready', status: 'False' } } }, { conditions: [{ type: 'Ready', status: 'False' }] }],
  [{ conditions: ['ready'] }, undefined],
  ['Running', undefined],
])("a custom resource's status %j is kept as %j", (status, kept) => {
  expect(admit({ apiVersion: 'a.io/v1', kind: 'Pod', metadata: { name: 'a' }, status }).status).toEqual(kept);
});

test('what was admitted is admitted again unchanged', () => {
  const once = admit(podWith({ name: 'c', env: [{ name: 'PASSWORD', value: 'hunter2' }] }));
  expect(JSON.stringify(once)).not.toContain('hunter2');
  expect(admit(structuredClone(once))).toEqual(once);
});
