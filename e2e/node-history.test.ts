// A node's logs keep the faults that were cured. They must stay past when something else breaks.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { faultsIn } from './findings.js';
import { startLab, until } from './lab.js';

let lab;

beforeAll(async () => {
  lab = await startLab();
});
afterAll(() => lab?.stop());

const firstIs = (id) =>
  until(async () => {
    const report = await lab.report(['node']);
    expect(report.findings[0], faultsIn(report).join('\n')).toMatchObject({ id, status: 'current' });
    return report;
  });
const isHealthy = () => until(async () => expect(faultsIn(await lab.report(['node']))).toEqual([]));
const statusOf = ({ findings }, id) => findings.find((finding) => finding.id === id)?.status;

test('a corrected kubelet setting stays past when the kubelet is merely stopped', async () => {
  const config = '/var/lib/kubelet/config.yaml';
  await lab.sh(
    `cp ${config} /run/config; echo 'imageGCHighThresholdPercent: 150' >>${config}; systemctl restart kubelet`,
  );
  await firstIs('node/kubelet-config-invalid');
  await lab.sh(`cp /run/config ${config}; systemctl start kubelet`);
  await isHealthy();
  await lab.sh('systemctl stop kubelet');
  const report = await lab.report(['node']);
  await lab.sh('systemctl start kubelet');
  expect(report.findings[0]).toMatchObject({ id: 'node/kubelet-not-running', causedBy: [] });
  expect(statusOf(report, 'node/kubelet-config-invalid')).toBe('past');
});

test('a removed API server flag is past once the server is ready, and a stopped etcd then comes first', async () => {
  const unit = '/run/units/kube-apiserver';
  await lab.sh(
    `cp ${unit} /run/unit; kill -KILL $(cat ${unit}.pid); sleep 1; echo "$(cat /run/unit) --insecure-port=0" >${unit}`,
  );
  await lab.sh('systemctl start kube-apiserver; sleep 1');
  const broken = await lab.report(['node']);
  const { id } = broken.findings[0];
  expect(broken.findings[0].evidence[0].text).toContain('unknown flag: --insecure-port');
  await lab.sh(`cp /run/unit ${unit}; systemctl start kube-apiserver`);
  await until(() => lab.sh('kubectl get --raw /readyz'));
  expect(statusOf(await lab.report(['node']), id)).toBe('past');
  await lab.sh('systemctl stop etcd');
  expect(statusOf(await firstIs('etcd/unreachable'), id)).toBe('past');
});
