// What fix must leave alone: a fault that ends while its question waits, and a rollout that is only slow.
// A full etcd and a reserved name end in the labs of their own repairs.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cleanupJob } from '../test/support/rancher-import.js';
import { startLab, until } from './lab.js';
import { container, manifest, shell, workload } from './manifests.js';
import { expectStopped, outcomeOf, repairer } from './repairing.js';

const ROLLOUT = 'workload/bad-rollout';
const version = (number) => ({ env: [{ name: 'VERSION', value: `${number}` }] });
const podsIn = async (namespace) => (await lab.get(`-n ${namespace} pods`)).items;

let lab;
beforeAll(async () => {
  lab = await startLab();
  // These start now, and take their time while the other tests run.
  const upgrading = (number) => ({
    ...version(number),
    readinessProbe: { exec: shell('[ $VERSION = 1 ]'), periodSeconds: 2 },
  });
  const migration = { initContainers: [container({ name: 'migrate', ...shell('sleep 900') })] };
  const slow = (number) => [
    workload('StatefulSet', 'slow/db', upgrading(number), {}, { replicas: 2, serviceName: 'db' }),
    workload('Deployment', 'slow/web', {}, number === 2 ? migration : {}, { progressDeadlineSeconds: 3600 }),
  ];
  await lab.apply([
    ['slow', 'late'].map((name) => manifest('Namespace', name)),
    slow(1),
    workload('StatefulSet', 'late/db', version(1), {}, { replicas: 2, serviceName: 'db' }),
  ]);
  await lab.sh('kubectl -n slow rollout status statefulset,deployment; kubectl -n late rollout status statefulset');
  await lab.apply(slow(2));
});
afterAll(() => lab?.stop());

/** Waits until these repairs are planned, and ends their faults while the question is on the screen. */
async function expectToStop(ids, words, endFaults) {
  const kubevet = repairer(lab, ids[0].replace('/', '-'));
  const planned = [1, ...ids.map((id) => `${id} planned`)];
  await until(async () => expect(outcomeOf(await kubevet.plan(...words))).toEqual(planned), { seconds: 60 });
  await expectStopped(lab, await kubevet.answeredAfter(endFaults, ...words), ...ids);
}

const byHand = (id, script) => expectToStop([id], [id], () => lab.sh(script));
const make = (fault) => lab.sh(`kubectl delete pod bystander victim --force --ignore-not-found; fault make ${fault}`);

test('a rollout that finishes is not rolled back, and keeps its pods', async () => {
  const fromSettings = { env: [{ name: 'VERSION', valueFrom: { configMapKeyRef: { name: 'new', key: 'version' } } }] };
  await lab.sh('kubectl replace -f -', {
    input: JSON.stringify(workload('StatefulSet', 'late/db', fromSettings, {}, { replicas: 2, serviceName: 'db' })),
  });
  const gist = async () => (await podsIn('late')).map(({ metadata, spec }) => [metadata.uid, spec.containers[0].env]);
  let finished;
  await expectToStop([ROLLOUT], [ROLLOUT], async () => {
    // A change to the pod spares the wait for the kubelet's next try.
    await lab.sh(`kubectl -n late create configmap new --from-literal version=2; kubectl -n late annotate pod db-1 try=now
      kubectl -n late rollout status statefulset/db`);
    finished = await gist();
  });
  expect(await gist()).toEqual(finished);
  expect(finished.map(([, env]) => env)).toEqual([fromSettings.env, fromSettings.env]);
});

test('a clean-up Job, a webhook, an APIService and a finalizer that are put right', async () => {
  const [job, service] = [cleanupJob(), { namespace: 'gone', name: 'backend' }];
  const rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['podtemplates'] }];
  const webhook = { name: 'check.example.com', admissionReviewVersions: ['v1'], sideEffects: 'None', rules };
  const api = { group: 'example.com', version: 'v1', service, groupPriorityMinimum: 100, versionPriority: 100 };
  await lab.apply([
    manifest('Namespace', 'closing', { metadata: { finalizers: ['example.com/drain'] } }),
    { ...job, spec: { ...job.spec, suspend: true } },
    manifest('ValidatingWebhookConfiguration', 'policy', { webhooks: [{ ...webhook, clientConfig: { service } }] }),
    manifest('APIService', 'v1.example.com', { apiVersion: 'apiregistration.k8s.io/v1', spec: api }),
  ]);
  await lab.sh('kubectl delete namespace closing --wait=false');
  await expectToStop(
    ['rancher/cleanup-running', 'api/webhook-unavailable', 'api/aggregated-api-unavailable', 'api/finalizer-stuck'],
    ['--no-node', '--remove-finalizer', 'example.com/drain'],
    () =>
      lab.sh(`kubectl delete jobs --all; kubectl delete apiservice/v1.example.com validatingwebhookconfiguration/policy
        kubectl patch namespace closing --type merge -p '{"metadata": {"finalizers": null}}'`),
  );
});

test('leaked addresses that are released', async () => {
  await make('leaked-addresses');
  await byHand(
    'network/ip-range-exhausted',
    `grep -L $(ctr -n k8s.io tasks ls -q | sed 's/^/-e /') /var/lib/cni/networks/*/10.* | xargs rm`,
  );
});

// This comes before the restarts of the runtime and the kubelet, which disturb the pods' probes.
test('a long migration and a slow start are no bad rollouts, and go on', async () => {
  await lab.sh('kubectl delete pod victim --force --ignore-not-found');
  const [before, unready] = [await podsIn('slow'), ({ status }) => !status.containerStatuses[0].ready];
  const starts = before
    .filter(unready)
    .map(({ status }) => (status.initContainerStatuses ?? status.containerStatuses)[0].state.running.startedAt);
  expect(starts).toHaveLength(2);
  // Well past the minute after which an init container is otherwise reported.
  await until(() => starts.every((start) => Date.now() - Date.parse(start) > 70_000));
  const { findings } = await lab.report(['cluster', '-n', 'slow']);
  expect(findings.map(({ id }) => id)).not.toContain(ROLLOUT);
  expect(await repairer(lab, 'slow').fix('--all')).toMatchObject({ applied: false, repairs: [] });
  const uids = (pods) => pods.map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);
  expect(uids(await podsIn('slow'))).toEqual(uids(before));
});

test('a cgroup driver that is set back', async () => {
  await make('cgroup-driver');
  await byHand(
    'runtime/cgroup-driver-mismatch',
    `sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' /etc/containerd/config.toml; systemctl restart containerd
      until ctr version; do sleep 0.2; done; kubectl delete pod victim --force`,
  );
});

test('an expired certificate that is renewed', async () => {
  await lab.sh(`{ cat /run/kubeadm.yaml; echo 'certificateValidityPeriod: 1s'; } >/run/short.yaml
    kubeadm certs renew scheduler.conf --config /run/short.yaml`);
  await byHand('tls/certificate-expired', 'kubeadm certs renew scheduler.conf --config /run/kubeadm.yaml');
});

test("a kubelet's certificate that is put back", async () => {
  await lab.sh('cp -a /var/lib/kubelet/pki /run/right-pki');
  await make('kubelet-name');
  await byHand(
    'tls/kubelet-name-mismatch',
    'cp -a /run/right-pki/. /var/lib/kubelet/pki; systemctl restart kubelet; fault check kubelet-name',
  );
});

test("a kubelet's request that is approved", async () => {
  await lab.sh(`sed -i '/^tls/d' /var/lib/kubelet/config.yaml
    echo 'serverTLSBootstrap: true' >>/var/lib/kubelet/config.yaml; systemctl restart kubelet`);
  await byHand(
    'tls/kubelet-csr-pending',
    'kubectl certificate approve $(kubectl get csr -o name); fault check kubelet-name',
  );
});
