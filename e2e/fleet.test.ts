// The lab's real API server, several times over, behind a stand-in for Rancher.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { KUBEVET, startLab, until } from './lab.js';

let lab;
beforeAll(async () => {
  lab = await startLab({ node: false });
});
afterAll(() => lab?.stop());

const BEHIND_RANCHER = `
  import { spawn } from 'node:child_process';
  import { startRancher } from './e2e/rancher-proxy.mjs';
  const [clusters, ...command] = process.argv.slice(1);
  await startRancher(JSON.parse(clusters), process.env.KUBECONFIG);
  spawn(process.execPath, command, { stdio: 'inherit' }).on('exit', process.exit);`;

function fleet(clusters, ...flags) {
  const listed = Object.entries(clusters).map(([name, more], i) => ({ id: `c-m-${i}`, name, ...more }));
  const node = [process.execPath, '--input-type=module', '-e', BEHIND_RANCHER, JSON.stringify(listed)];
  return lab.exec(['env', `KUBECONFIG=${join(lab.dir, 'rancher.yaml')}`, ...node, KUBEVET, 'fleet', ...flags]);
}

test('a healthy fleet needs no flag, and one that may not be read is not called healthy', async () => {
  const well = await fleet({ north: {}, south: {} });
  expect(well).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^2 clusters of .*: 2 healthy/) });
  const denied = await fleet({ north: {}, south: { as: 'nobody' } });
  expect(denied).toMatchObject({ status: 2, stdout: expect.stringMatching(/south +unchecked.*RBAC/s) });
  const contexts = await lab.report(['fleet', '--all-contexts']);
  expect(contexts).toMatchObject({ status: 0, fleet: { clusters: [{ status: 'healthy' }] } });
});

test('a fault is found as kubevet cluster finds it, once for all clusters, beside those that hang', async () => {
  await lab.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'policy' },
    webhooks: [
      {
        name: 'policy.example.com',
        clientConfig: { service: { namespace: 'policy', name: 'gone' } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        sideEffects: 'None',
        admissionReviewVersions: ['v1'],
      },
    ],
  });
  // A webhook that was only just installed is given time to come up.
  const alone = await until(async () => (await lab.report(['cluster'])).findings[0] ?? false, { every: 2 });
  expect(alone.id).toBe('api/webhook-unavailable');
  const clusters = {
    lost: { hangs: '.', message: 'Cluster agent is not connected' },
    north: {},
    stuck: { hangs: '.' },
    south: {},
  };
  const { status, stdout } = await fleet(clusters, '--timeout', '4s', '-o', 'json');
  const report = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(report.fleet.groups.map(({ id, clusters }) => [id, ...clusters])).toEqual([
    [alone.id, 'north', 'south'],
    ['rancher/cluster-agent-disconnected', 'lost'],
    ['api/server-unreachable', 'stuck'],
  ]);
  expect(report.findings[0]).toMatchObject({
    key: `${alone.key}@north`,
    title: alone.title,
    subjects: alone.subjects.map((subject) => ({ ...subject, cluster: 'north' })),
  });
});
