// Five posts in the shapes that operators write, each with the answer that its author needs.
import { describe, expect, test } from 'vitest';
import { diagnoseText, renderMarkdown, renderTerminal } from '../../src/index.js';
import { commandsOf, diagnoseBytes, fixture, gist } from '../support/reports.js';
import { SAVINGS } from '../support/savings.js';

const EXPECTED = {
  'rancher-in-docker': [
    'runtime/sandbox-name-reserved ×6, Pod fleet-system/fleet-agent-6f4b8c7d5-xq9vd, Pod fleet-system/gitjob-7b9d64f5c8-w2lmq, Pod kube-system/coredns-5c7f8d9b64-rt8zn',
    'runtime/sandbox-not-found ×1',
    'rancher/cluster-agent-disconnected ×1, Cluster c-7hk2m',
    'tls/certificate-expired ×1',
  ],
  'kubelet-certificate': ['tls/kubelet-name-mismatch ×1, Node edge-7', 'runtime/cgroup-driver-mismatch ×23'],
  'pod-addresses': ['network/ip-range-exhausted ×78, Pod billing/ledger-6d8f7c9b54-m7qzx'],
  'cluster-updating': [
    'provisioning/machine-waiting-for-provider-id ×4, Machine fleet-default/custom-0b6e91d2c47f, Machine fleet-default/custom-8a41c5f0e39d',
  ],
  'import-refused': ['api/namespace-terminating ×3, Namespace cattle-system', 'rancher/impersonation-failed ×1'],
};
const post = (name) => fixture(`posts/${name}.txt`);

describe.each(Object.entries(EXPECTED))('%s', (name, expected) => {
  test.each(Object.keys(SAVINGS))('gives the same findings when saved as: %s', async (saving) => {
    expect(gist(await diagnoseBytes(SAVINGS[saving](post(name))))).toEqual(expected);
  });
});

describe.each(['en', 'zh'])('in %s', (lang) => {
  const findingsOf = (name) => {
    const report = diagnoseText(post(name), { lang });
    expect(gist(report)).toEqual(EXPECTED[name]);
    for (const { title } of report.findings) expect(/\p{Script=Han}/u.test(title)).toBe(lang === 'zh');
    return report.findings;
  };

  test("Rancher in Docker: the address needs no change, and the steps go into Rancher's container", () => {
    const [reserved, notFound, agent, expired] = findingsOf('rancher-in-docker');
    expect(notFound.causedBy).toEqual([reserved.key]);
    expect(commandsOf(reserved)).toContain('docker exec');
    expect(reserved.avoid.join()).toContain('docker rm');
    expect(agent.explanation).toMatch(/10\.43\.0\.1:443.*ClusterIP/);
    expect(agent.next[0].run).toContain('logs -l app=cattle-cluster-agent');
    expect(expired.confidence).toBe('possible');
    expect(commandsOf(expired).match(/docker restart/g)).toHaveLength(2);
  });

  test("a kubelet's certificate: the name is checked first, and the cgroup drivers stay a separate fault", () => {
    const [certificate, cgroups] = findingsOf('kubelet-certificate');
    expect(certificate.title).toMatch(/edge-7.*control-3/);
    expect(certificate.next[0].run).toContain('getent hosts edge-7');
    expect(cgroups.title).toMatch(/cgroupfs.*systemd/);
    expect(cgroups.causedBy).toEqual([]);
  });

  test('pod addresses: a leak, on that node, with the commands of RKE2', () => {
    const [finding] = findingsOf('pod-addresses');
    expect(finding.facts).toMatchObject({ node: 'rack2-c', range: '10.42.3.1-10.42.3.254' });
    expect(finding.explanation).toMatch(/254.*110.*RKE2.*iptables/s);
    expect(finding.next[0].where).toContain('rack2-c');
    expect(commandsOf(finding)).toContain('/var/lib/rancher/rke2/bin/crictl');
  });

  test('a cluster stuck updating: a symptom, its likely causes, the real log, and installing offline', () => {
    const [finding] = findingsOf('cluster-updating');
    expect(finding.kind).toBe('symptom');
    expect(finding.likelyCauses[0].id).toBe('provisioning/installer-image-unavailable');
    expect(finding.next[0].run).toContain('journalctl -u rancher-system-agent');
    expect(finding.explanation).toContain('system-default-registry');
  });

  test('a refused import: what holds the namespace, a warning, and no token', () => {
    const [finding] = findingsOf('import-refused');
    expect(finding.avoid.join()).toContain('/finalize');
    expect(finding.next[0].run).toContain('kubectl get namespace cattle-system -o yaml');
    const failed = `${post('import-refused')}\nerror: cannot read ${/https:\S+/.exec(post('import-refused'))}`;
    const report = diagnoseText(failed, { lang });
    for (const output of [JSON.stringify(report), renderTerminal(report, { width: 200 }), renderMarkdown(report)]) {
      expect(output).toContain('/v3/import/[masked]');
      expect(output).not.toContain('plantedtoken');
    }
  });
});
