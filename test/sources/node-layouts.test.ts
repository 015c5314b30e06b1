import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnoseNode, renderMarkdown, renderTerminal } from '../../src/index.js';
import { droppingRule } from '../../src/sources/node/firewall.js';
import { readHost } from '../../src/sources/node/read-host.js';
import { folderWith, kubevet } from '../support/command.js';
import {
  containerd,
  filesOf,
  LAYOUTS,
  leaf,
  link,
  nodeWithReservations,
  running,
  SECRET,
  serveCri,
} from '../support/node-trees.js';

const findingsAt = async (root) => (await diagnoseNode({ root })).findings.filter(({ status }) => status === 'current');
const findingsOf = (name, changes) => findingsAt(folderWith(filesOf(name, changes)));
const expired = (await leaf('old', { to: -1, names: ['worker-1', '192.0.2.7'] })).cert;
const others = (await leaf('master2', { names: ['master2'] })).cert;
const KUBELET = 'kubelet --config /var/lib/kubelet/config.yaml';

describe.each(Object.entries(LAYOUTS))('%s', (name, layout) => {
  test('a healthy copy is recognised, raises nothing, and holds no secret', async () => {
    const root = folderWith(filesOf(name));
    const report = await diagnoseNode({ root });
    expect(report).toMatchObject({ findings: [], node: { name: 'worker-1', distro: name, complete: true } });
    expect(report.node.certificates).toHaveLength(4);
    for (const text of [renderTerminal(report, { width: 200 }), renderMarkdown(report)])
      expect(text).toContain(layout.apiCertificate);
    expect(JSON.stringify(await readHost({ root }))).not.toContain(SECRET);
  });

  test.each([
    ['tls/certificate-expired', { [layout.apiCertificate]: expired }],
    ['tls/kubelet-name-mismatch', { [layout.kubeletCertificate]: others }],
    ['runtime/config-invalid', { [layout.runtimeConfig]: '[a]\n[a]\n' }],
    ['network/cni-config-invalid', { [layout.cniConfig]: '{"name":' }],
    ['network/cni-binary-missing', { [layout.cniConfig]: '{"name":"n","type":"calico"}' }],
    ['etcd/near-quota', { [layout.database]: 'x'.repeat(900) }],
    ['etcd/quota-exceeded', { [layout.log]: 'etcdserver: mvcc: database space exceeded\n' }],
    ['node/file-limit-reached', { 'proc/sys/fs/file-nr': '4096 0 4096', 'proc/sys/fs/file-max': '4096' }],
    ['node/pid-exhausted', { 'proc/loadavg': '0.1 0.2 0.3 2/32760 9', 'proc/sys/kernel/pid_max': '32768' }],
    [
      'network/conntrack-full',
      { 'proc/sys/net/netfilter/nf_conntrack_count': '64', 'proc/sys/net/netfilter/nf_conntrack_max': '64' },
    ],
    [
      'node/kernel-setting-missing',
      { 'proc/sys/net/ipv4/ip_forward': '0', 'var/lib/cni/networks/pods/10.42.0.2': 's' },
    ],
  ])('%s', async (id, changes) => {
    expect(await findingsOf(name, changes)).toMatchObject([{ id }]);
  });

  test('a cgroup mismatch names the line on each side', async () => {
    const [file, text] = layout.cgroupfs;
    const facts = {
      kubeletDriver: 'cgroupfs',
      kubeletSetting: `/${file}:2`,
      runtimeSetting: `/${layout.runtimeConfig}:5`,
    };
    expect(await findingsOf(name, { [file]: text })).toMatchObject([{ confidence: 'likely', facts }]);
  });

  test.each(['v1', 'v1alpha2'])('leaks are counted against the sandboxes, over CRI %s', async (api) => {
    const root = nodeWithReservations(name, 28, {
      'var/lib/cni/networks/pods/10.42.0.30': 'being-created',
      'etc/cni/net.d/20.conf': filesOf(name)[layout.cniConfig],
    });
    await serveCri(join(root, layout.socket), { api, version: 'v1.7.27-k3s1', sandboxes: ['s0', 's1'] });
    const facts = { reserved: '29', leaked: '26', leakingVersion: 'v1.7.27-k3s1' };
    expect(await findingsAt(root)).toMatchObject([
      { id: 'network/ip-range-exhausted', confidence: 'confirmed', facts },
    ]);
  });
});

test('a leak with room left is a risk, and is none if the runtime lists nothing', async () => {
  for (const [sandboxes, expected] of [
    [[], [{ id: 'network/addresses-leaking' }]],
    [null, []],
  ]) {
    const root = nodeWithReservations('kubeadm', 12);
    await serveCri(join(root, LAYOUTS.kubeadm.socket), { sandboxes });
    expect(await diagnoseNode({ root })).toMatchObject({ findings: expected, node: { complete: sandboxes !== null } });
  }
});

test.each([
  ['true', 0],
  ['false', 1],
])('with KubeletCgroupDriverFromCRI=%s, differing files give %i findings', async (gate, count) => {
  const root = folderWith(
    filesOf(
      'kubeadm',
      running(`${KUBELET} --cgroup-driver cgroupfs --feature-gates=KubeletCgroupDriverFromCRI=${gate}`),
    ),
  );
  await serveCri(join(root, LAYOUTS.kubeadm.socket), { version: 'v2.1.7', more: { RuntimeConfig: [[1, []]] } });
  expect(await findingsAt(root)).toHaveLength(count);
});

test.each([
  ['v1.7.20', 'cgroupfs'],
  ['v2.1.7', 'systemd'],
])('an import of the same section leaves containerd %s with %s', async (version, value) => {
  const root = folderWith(
    filesOf('kubeadm', {
      'etc/containerd/config.toml': `imports = ["conf.d/*.toml"]\n${containerd(true)}`,
      'etc/containerd/conf.d/a.toml': '[plugins."io.containerd.grpc.v1.cri"]\nsandbox_image = "pause"\n',
    }),
  );
  await serveCri(join(root, LAYOUTS.kubeadm.socket), { version });
  expect((await readHost({ root })).host.runtime.cgroupDriver.value).toBe(value);
});

test('what nothing verifies is only a risk, and a leftover is nothing', async () => {
  const findings = await findingsOf('kubeadm', {
    'etc/kubernetes/manifests/kube-apiserver.yaml': 'spec: {}',
    'var/lib/kubelet/pki/kubelet.crt': expired,
    'etc/kubernetes/pki/apiserver-old.crt': (await leaf('older', { to: -9 })).cert,
  });
  expect(findings).toMatchObject([{ id: 'tls/kubelet-certificate-unfit', kind: 'risk' }]);
});

test('an absolute link is followed inside the root', async () => {
  const root = folderWith(
    filesOf('kubeadm', {
      'etc/kubernetes/kubelet.conf':
        'users: [{user: {client-certificate: /var/lib/kubelet/pki/kubelet-client-current.pem}}]',
      'var/lib/kubelet/pki/kubelet-client-1.pem': expired,
    }),
  );
  link(root, 'var/lib/kubelet/pki/kubelet-client-current.pem', '/var/lib/kubelet/pki/kubelet-client-1.pem');
  const findings = await findingsAt(root);
  expect(findings).toMatchObject([{ id: 'tls/certificate-expired', facts: { owner: 'kubelet' } }]);
  const commands = findings[0].next.map(({ run }) => run).join('\n');
  expect(commands).toContain('kubeadm kubeconfig user');
  expect(commands).not.toMatch(/certs renew|crictl/);
});

test.each([
  ['kubeadm', running('containerd'), ['node/kubelet-not-running']],
  [
    'kubeadm',
    { ...running('containerd'), 'proc/swaps': 'Filename\n/swap.img file 1 0 -2\n' },
    ['node/swap-enabled', 'node/kubelet-not-running'],
  ],
  ['kubeadm', running(KUBELET), ['runtime/socket-unreachable']],
  ['rke2', running(), ['distro/service-failed']],
  ['k3s', running('k3s server', 'containerd'), ['etcd/snapshot-stale']],
  [
    'k3s',
    { ...running('k3s server', 'containerd'), 'var/lib/rancher/k3s/server/db/snapshots/etcd-snapshot-1': 'x' },
    [],
  ],
])('what runs on %s decides (%#)', async (name, changes, ids) => {
  expect((await findingsOf(name, changes)).map(({ id }) => id)).toEqual(ids);
});

test("Rancher's container is found from its host", async () => {
  const inside = Object.entries(filesOf('rancher-docker', { [LAYOUTS.k3s.apiCertificate]: expired }));
  const [finding] = await findingsAt(
    folderWith({
      ...running('rancher --http-listen-port=80'),
      'proc/2/cgroup': `0::/system.slice/docker-${'ab'.repeat(32)}.scope`,
      ...Object.fromEntries(inside.map(([path, text]) => [`proc/2/root/${path}`, text])),
    }),
  );
  expect(finding).toMatchObject({ id: 'tls/certificate-expired', distro: 'rancher-docker' });
});

test.each([
  ['', '-P INPUT DROP'],
  ['-A INPUT -p udp -m multiport --dports 53,8000:9000 -j ACCEPT', 'absent'],
  ['-A INPUT -s 192.0.2.0/24 -j ACCEPT', 'unknown'],
  [
    '-A INPUT -i lo -j ACCEPT\n-A INPUT -m state --state RELATED,ESTABLISHED -j ACCEPT\n-A INPUT -j REJECT',
    '-A INPUT -j REJECT',
  ],
  ['-A INPUT -j own\n-A own -s 192.0.2.0/24 -j RETURN\n-A own -j DROP', 'unknown'],
  ['-A INPUT -j own\n-A own ! -p udp -j DROP\n-A own -m comment --comment "a -j DROP" -j ACCEPT', 'absent'],
])('firewall %j', (rules, expected) => {
  const verdict = droppingRule(`*filter\n:INPUT DROP [0:0]\n${rules}\nCOMMIT\n`, { port: 8472, device: 'eth0' });
  expect(verdict.rule ?? verdict).toBe(expected);
});

test('a folder that is no node, or no folder, is refused', () => {
  const root = folderWith();
  expect(kubevet(['node', '--root', root])).toMatchObject({ status: 2, stderr: expect.stringContaining('no kubelet') });
  expect(kubevet(['node', '--root', join(root, 'none')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a folder'),
  });
});

test("a unit's journal is read before its file", () => {
  const journalctl = `#!/bin/sh
case "$*" in
  *'-u k3s -n'*) echo '2025-03-02T08:00:00+0800 worker-1 k3s[9]: etcdserver: mvcc: database space exceeded' ;;
  *) echo '-- No entries --' ;;
esac`;
  const root = folderWith(
    filesOf('k3s', {
      'bin/journalctl': journalctl,
      'var/log/journal/a/system.journal': '',
      'var/log/k3s.log': 'older\n',
    }),
  );
  chmodSync(join(root, 'bin/journalctl'), 0o755);
  const report = JSON.parse(
    kubevet(['node', '--root', root, '-o', 'json'], { env: { PATH: join(root, 'bin') } }).stdout,
  );
  expect(report).toMatchObject({
    findings: [{ id: 'etcd/quota-exceeded' }],
    sources: [{ source: 'journalctl -u k3s' }],
  });
});

test.each([
  ['crio/crio.sock', 'etc/crio/crio.conf.d/10-own.conf', '[crio.runtime]\ncgroup_manager = "cgroupfs"\n'],
  ['cri-dockerd.sock', 'etc/docker/daemon.json', '{\n"exec-opts": ["native.cgroupdriver=cgroupfs"]}'],
])('the driver of the runtime at %s is read from its own files', async (socket, file, text) => {
  const config = `cgroupDriver: systemd\ncontainerRuntimeEndpoint: unix:///run/${socket}\n`;
  const findings = await findingsOf('kubeadm', { 'var/lib/kubelet/config.yaml': config, [file]: text });
  expect(findings).toMatchObject([{ facts: { runtimeDriver: 'cgroupfs', runtimeSetting: `/${file}:2` } }]);
});

test('a host without systemd is never told to use it', async () => {
  const root = folderWith(
    filesOf('kubeadm', { ...running(`${KUBELET} --cgroup-driver cgroupfs`, 'containerd'), 'proc/1/comm': 'init\n' }),
  );
  const [{ next }] = await findingsAt(root);
  expect(next.filter(({ changes }) => changes)).toMatchObject([
    { why: expect.stringContaining('SystemdCgroup = false') },
  ]);
});
