// Bundles laid out as each collector's source lays them out. No collector runs here.
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { layoutOf } from '../../src/sources/collectors/layout.js';
import { tarGz, under, zip } from '../support/archives.js';
import { leaf } from '../support/node-trees.js';
import { CRASHING, pod } from '../support/objects.js';
import { diagnoseBytes, gist } from '../support/reports.js';

const FULL = 'etcdserver: mvcc: database space exceeded\n';
const TODAY = new Date().toISOString().slice(0, 10);
const RANCHER = `edge-1-${TODAY}_12_00_00`;
const listOf = (kind, ...items) => stringify({ apiVersion: 'v1', items, kind });
const read = async (root, files) => diagnoseBytes(await tarGz(under(root, files)));

describe("Rancher's collector", () => {
  test('its own failed requests are no findings, but a server that is down is one', async () => {
    const failed = {
      'rke2/kubectl/globalnetworkpolicies.projectcalico.org':
        'error: the server doesn\'t have a resource type "globalnetworkpolicies"\n',
      'rke2/podlogs/kube-system-etcd-edge-1-previous':
        'Error from server (BadRequest): previous terminated container "etcd" in pod "etcd-edge-1" not found\n',
      'etcd/alarmlist': './collector.sh: line 9: etcdctl: command not found\n',
      'journald/rke2-server': 'all is well\n',
    };
    expect(await read(RANCHER, failed)).toMatchObject({ findings: [], unexplained: [], skipped: [] });
    const denied =
      'Error from server (Forbidden): services is forbidden: User "system:node:edge-1" cannot list resource "services"\n';
    expect(await read(RANCHER, { 'rke2/kubectl/services': denied })).toMatchObject({ findings: [], skipped: [{}] });
    const down = 'The connection to the server 127.0.0.1:6443 was refused - did you specify the right host or port?\n';
    expect((await read(RANCHER, { 'rke2/kubectl/nodes': down })).findings).toMatchObject([
      { id: 'api/server-unreachable' },
    ]);
  });

  test.each([
    ...[
      'cattle-global-data',
      'cattle-fleet-local-system',
      'cattle-logging-system',
      'cattle-logging',
      'suse-observability',
    ],
    ...['cattle-provisioning-capi-system', 'rke2-control-plane-system', 'kube-system', 'fleet-default'],
  ])('the namespace %s is split from its pod', (namespace) => {
    const { origin } = layoutOf(`${RANCHER}/rke2/podlogs/${namespace}-agent-7c86d-x7k2p-previous`);
    expect(origin).toMatchObject({ namespace, pod: 'agent-7c86d-x7k2p', previous: true });
  });

  test('a pod that has "system" in its own name keeps it', () => {
    const places = ['cattle-system-system-upgrade-controller-0', 'fleet-default-a-system-b'].map(
      (name) => layoutOf(`${RANCHER}/k3s/podlogs/${name}`).origin.pod,
    );
    expect(places).toEqual(['system-upgrade-controller-0', 'a-system-b']);
  });

  test('an expired certificate counts only if something loads it', async () => {
    const [old, renewed, due] = await Promise.all(
      [-400, 300, -5].map(async (to) => (await leaf(`to ${to}`, { from: -900, to })).cert),
    );
    const ids = async (files) => (await read(RANCHER, files)).findings.map(({ id }) => id);
    expect(await ids({ 'k3s/certs/server/client-old.crt': old, 'k3s/certs/server/client-admin.crt': renewed })).toEqual(
      [],
    );
    expect(
      await ids({ 'k3s/certs/server/client-admin.crt': due, 'k3s/certs/agent/serving-kubelet.crt': renewed }),
    ).toEqual(['tls/certificate-expired']);
    expect(
      await ids({
        'kubeadm/pki/server/apiserver-2022.crt': old,
        'kubeadm/pki/kubelet/kubelet.crt': old,
        'rke/tmpcerts/kube-node.pem': old,
      }),
    ).toEqual([]);
    expect(await ids({ 'kubeadm/pki/server/apiserver.crt': old })).toEqual(['tls/certificate-expired']);
  });
});

test("Longhorn's and Harvester's bundle", async () => {
  const root = `supportbundle_1f3c_${new Date().toISOString().slice(0, 19).replaceAll(':', '-')}Z`;
  const crashing = pod('manager-0', CRASHING, { metadata: { deletionTimestamp: 'null' }, status: { message: 'null' } });
  const files = {
    'metadata.yaml': `issuedescription: ${FULL}`,
    'yamls/namespaced/shop/v1/pods.yaml': listOf('List', crashing),
    'yamls/namespaced/shop/v1/configmaps.yaml': `apiVersion: v1\nitems: ${FULL}`,
    'logs/shop/manager-0/app.log.1': 'panic: the settings are broken\n',
    'nodes/edge-2.zip': zip({
      'edge-2/logs/kubelet.log': 'PLEG is not healthy: pleg was last seen active 3m5s ago\n',
      'edge-2/configs/a': FULL,
    }),
  };
  const report = await diagnoseBytes(zip(under(root, files)));
  expect(gist(report).sort()).toEqual([
    'runtime/pleg-unhealthy ×1, Node edge-2',
    expect.stringMatching(/^workload\/crash-loop.*Pod shop\/manager-0$/),
  ]);
  expect(report.findings.find(({ id }) => id === 'workload/crash-loop').facts.lastWords).toContain(
    'settings are broken',
  );
  expect(report.skipped).toEqual([]);
});

test('must-gather', async () => {
  const report = await read('must-gather.local.5421/release-sha256-ab12', {
    'namespaces/shop/core/pods.yaml': `---\n${listOf('PodList', pod('web-0', CRASHING))}`,
    'namespaces/shop/pods/web-0/app/app/logs/previous.log': 'panic: the settings are broken\n',
    'host_service_logs/masters/kubelet_service.log':
      'Mar 02 08:00:00.402113 cp-1 kubenswrapper[7]: PLEG is not healthy: pleg was last seen active 3m5s ago\n',
    'audit_logs/kube-apiserver/cp-1-audit.log': FULL,
    'event-filter.html': FULL,
  });
  expect(gist(report).sort()).toEqual([
    'runtime/pleg-unhealthy ×1, Node cp-1',
    expect.stringMatching(/^workload\/crash-loop.*Pod shop\/web-0$/),
  ]);
  expect(report.findings.find(({ id }) => id === 'workload/crash-loop').facts.lastWords).toContain(
    'settings are broken',
  );
});

test.each([
  `sosreport-edge-3-${TODAY}-abcdefg`,
  `sosreport-edge-3-03912345-${TODAY}-abcdefg`,
  'sosreport-edge-3-20250302080000',
])('%s', async (root) => {
  const kubectl = 'sos_commands/kubernetes/cluster-info/shop';
  const report = await read(root, {
    'sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet':
      'PLEG is not healthy: pleg was last seen active 3m5s ago\n',
    [`${kubectl}/kubectl_get_-o_json_--namespace_shop_pods`]: JSON.stringify({
      apiVersion: 'v1',
      items: [pod('web-0', CRASHING)],
      kind: 'List',
    }),
    [`${kubectl}/podlogs/web-0/kubectl_--namespace_shop_logs_web-0_-c_app`]: 'panic: the settings are broken\n',
    'etc/motd': FULL,
    'proc/kcore': '\0\0\0\0',
  });
  expect(gist(report).sort()).toEqual([
    'runtime/pleg-unhealthy ×1, Node edge-3',
    expect.stringMatching(/^workload\/crash-loop.*Pod shop\/web-0$/),
  ]);
  expect([report.skipped, report.findings.find(({ id }) => id === 'workload/crash-loop').facts.lastWords]).toEqual([
    [],
    expect.stringContaining('broken'),
  ]);
});
