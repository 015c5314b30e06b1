// Plans and refusals for a node's addresses, cgroup drivers and sandbox names, on file trees and a stand-in runtime.
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reservedNames } from '../../src/repair/repairs/reserved-names.js';
import { applyFix, previewFix } from '../../src/repair/run/fix.js';
import { History } from '../../src/repair/run/journal.js';
import { undo } from '../../src/repair/run/undo.js';
import { Site } from '../../src/repair/site.js';
import { removeHolder } from '../../src/repair/steps/remove-holder.js';
import { folderWith } from '../support/command.js';
import { containerd, filesOf, LAYOUTS, nodeWithReservations, running, serveCri } from '../support/node-trees.js';

const placeAt = (root) => [new Site({ root, env: {} }), new History(join(root, 'state'))];
const offerAt = async (root) => (await previewFix(...placeAt(root))).report.repairs[0];
const fixAt = async (root, approve = async () => true) =>
  (await applyFix(...placeAt(root), { approve }, { wait: 0 })).report.repairs[0];
const refused = (words) => ({ status: 'refused', reason: expect.stringContaining(words) });
const KUBELET = 'kubelet --kubeconfig /etc/kubernetes/kubelet.conf --config /var/lib/kubelet/config.yaml';

describe('leaked addresses', () => {
  const STORE = 'var/lib/cni/networks/pods';
  const routes = (address) => `  |-- ${address}\n     /32 host LOCAL\n`;
  const owners = (count) => Array.from({ length: count }, (_, i) => `s${i}`);

  async function fullNode(cri, changes = {}, layout = 'kubeadm') {
    const live = { ...running(KUBELET), 'proc/1/net/fib_trie': routes('192.0.2.7') };
    const root = nodeWithReservations(layout, 29, { ...live, ...changes });
    await serveCri(join(root, LAYOUTS[layout].socket), cri);
    return root;
  }
  const age = (root, address, minutes) => {
    const then = new Date(Date.now() - minutes * 60_000);
    fs.utimesSync(join(root, STORE, address), then, then);
  };
  const install = (root, script) => {
    fs.writeFileSync(join(root, 'opt/cni/bin/host-local'), `#!/bin/sh\n${script}\n`);
    fs.chmodSync(join(root, 'opt/cni/bin/host-local'), 0o755);
  };

  test('a sandbox, a process, youth, or an IPv6 address in use each keep a reservation', async () => {
    const root = await fullNode(
      { sandboxes: ['s0'] },
      {
        'proc/2/net/fib_trie': routes('10.42.0.5'),
        'proc/2/net/if_inet6': 'fd000000000000000000000000000009 02 40 00 80 eth0\n',
        [`${STORE}/fd00::9`]: 's7\r\neth0',
      },
    );
    age(root, 'fd00::9', 60);
    age(root, '10.42.0.30', 5);
    const { steps, notes } = await offerAt(root);
    expect(steps[0].diff).toBe('- 10.42.0.3-10.42.0.4, 10.42.0.6-10.42.0.8, 10.42.0.10-10.42.0.29');
    expect(notes[0]).toContain('may still be leaking');
  });

  test('a network plugin that is still at work keeps its reservation, however old', async () => {
    const root = await fullNode({ sandboxes: owners(27) }, { 'proc/7/environ': 'CNI_CONTAINERID=s28\0' });
    expect((await offerAt(root)).steps[0].diff).toBe('- 10.42.0.29');
  });

  test.each([
    ['did not list its sandboxes', { sandboxes: null }, () => {}],
    ['Nothing has leaked', { sandboxes: owners(29) }, () => {}],
    ['under ten minutes old', { sandboxes: owners(28) }, (root) => age(root, '10.42.0.30', 5)],
    ['host-local is not in', {}, (root) => fs.rmSync(join(root, 'opt/cni/bin/host-local'))],
    ['nor its processes', {}, (root) => fs.rmSync(join(root, 'proc/1/net/fib_trie'))],
    [
      'name no owner',
      { sandboxes: owners(28) },
      (root) => [fs.truncateSync(join(root, STORE, '10.42.0.30')), age(root, '10.42.0.30', 60)],
    ],
  ])('refused: %s', async (words, cri, change) => {
    const root = await fullNode(cri);
    change(root);
    expect(await offerAt(root)).toMatchObject(refused(words));
  });

  test('a sandbox that appears after the plan stops the repair', async () => {
    const ListPodSandbox = [];
    const root = await fullNode({ more: { ListPodSandbox } });
    const appear = async () => ListPodSandbox.push([1, [[1, 's3']]]) > 0;
    expect(await fixAt(root, appear)).toMatchObject({
      status: 'stopped',
      reason: expect.stringContaining('needs other steps now'),
    });
  });

  test("host-local's silence is not taken for success", async () => {
    const root = await fullNode({});
    install(root, 'exit 0');
    expect(await fixAt(root)).toMatchObject({
      status: 'rolled-back',
      reason: expect.stringContaining('did not release'),
    });
  });

  test('a release in a journal of version 1 can be undone', async () => {
    const frozen = fs
      .readFileSync('test/fixtures/formats/journal-v1-addresses.jsonl', 'utf8')
      .replace('HOSTNAME', hostname())
      .replaceAll('"uid":0,"gid":0', `"uid":${process.getuid()},"gid":${process.getgid()}`);
    const root = folderWith(filesOf('kubeadm', { [`${STORE}/lock`]: '' }));
    fs.mkdirSync(join(root, 'state/runs/1'), { recursive: true, mode: 0o700 });
    fs.writeFileSync(join(root, 'state/runs/1/journal.jsonl'), frozen.replaceAll('/ROOT', root));
    expect((await undo(...placeAt(root), { approve: async () => true })).status).toBe(0);
    const restored = fs.readdirSync(join(root, STORE)).filter((name) => name !== 'lock');
    const contents = restored.map((name) => fs.readFileSync(join(root, STORE, name), 'utf8'));
    expect(contents).toEqual(Array(2).fill(expect.stringMatching(/^[0-9a-f]{64}\r\neth0$/)));
  });

  test('a leak that goes on is said, and the repair is not called verified', async () => {
    const root = await fullNode({ sandboxes: owners(28) });
    install(root, `cd ${root}/${STORE}; rm 10.42.0.30; echo another >10.42.0.30`);
    expect(await fixAt(root)).toMatchObject({ status: 'unverified', reason: expect.stringContaining('leaking still') });
  });
});

describe('cgroup drivers', () => {
  const [POD, OTHER] = ['ab'.repeat(32), 'cd'.repeat(32)];
  const CONFIG = 'var/lib/kubelet/config.yaml';
  const bySystemd = (id) => `0::/kubepods.slice/kubepods-pod1.slice/cri-containerd-${id}.scope\n`;
  const byCgroupfs = (id) => `0::/kubepods/besteffort/pod1/${id}\n`;
  const K3S = 'var/lib/rancher/k3s/agent/etc';

  /** The runtime runs with `runs`, and the files were saved before anything started. */
  async function nodeWith(changes, { runs, layout = 'kubeadm', flags = '', sandboxes = [], socket = '' }) {
    const commands = layout === 'kubeadm' ? [`${KUBELET} ${flags}`] : [`${layout} agent`];
    const files = filesOf(layout, { ...running(...commands), ...changes });
    const root = folderWith(files);
    for (const path of Object.keys(files)) fs.utimesSync(join(root, path), 1, 1);
    const config = {
      containerd: {
        defaultRuntimeName: 'runc',
        runtimes: { runc: { options: { SystemdCgroup: runs === 'systemd' } } },
      },
    };
    const Status = [
      [
        2,
        [
          [1, 'config'],
          [2, JSON.stringify(config)],
        ],
      ],
    ];
    await serveCri(join(root, socket || LAYOUTS[layout].socket), { sandboxes, more: { Status } });
    return root;
  }
  const stepsAt = async (root) => {
    const { steps, reason } = await offerAt(root);
    const shown = steps.map(({ text, diff, run }) =>
      diff ? `${text.replace(root, '')}: ${diff.match(/^\+.*/gm).join('')}` : (run ?? 'wait'),
    );
    return reason ?? shown;
  };
  const RUNTIME = ['systemctl restart containerd', 'wait'];

  test.each([
    [
      'with systemd and no pods, the kubelet follows',
      { [CONFIG]: 'cgroupDriver: cgroupfs # ours\n' },
      { runs: 'systemd' },
      [`Change /${CONFIG}: +cgroupDriver: systemd # ours`, 'systemctl restart kubelet'],
    ],
    [
      'running pods outrank the host',
      { [CONFIG]: '', 'proc/9/cgroup': byCgroupfs(POD), 'proc/8/cgroup': bySystemd(OTHER) },
      { runs: 'systemd', sandboxes: [POD] },
      ['Change /etc/containerd/config.toml: +  SystemdCgroup = false', ...RUNTIME],
    ],
    [
      'without systemd both change, the runtime first',
      { 'proc/1/comm': 'init' },
      { runs: 'systemd' },
      [
        'Change /etc/containerd/config.toml: +  SystemdCgroup = false',
        `Change /${CONFIG}: +cgroupDriver: cgroupfs`,
        ...RUNTIME,
        'systemctl restart kubelet',
      ],
    ],
    ['a file that is right only needs its restart', {}, { runs: 'cgroupfs' }, RUNTIME],
    [
      'a flag is changed in its unit, which systemd must read again',
      { 'etc/systemd/system/kubelet.service.d/20.conf': 'Environment="A=--cgroup-driver=cgroupfs"\n' },
      { runs: 'systemd', flags: '--cgroup-driver=cgroupfs' },
      [
        'Change /etc/systemd/system/kubelet.service.d/20.conf: +Environment="A=--cgroup-driver=systemd"',
        'systemctl daemon-reload',
        'systemctl restart kubelet',
      ],
    ],
    [
      'containerd 1 gets it in the import that replaces the section, with the type that a new handler needs',
      {
        'etc/containerd/config.toml': `imports = ["a.toml"]\n${containerd(true)}`,
        'etc/containerd/a.toml': '[plugins."io.containerd.grpc.v1.cri"]\n',
      },
      { runs: 'cgroupfs' },
      [expect.stringMatching(/a\.toml: .*runtime_type = "io.containerd.runc.v2".*SystemdCgroup = true/), ...RUNTIME],
    ],
    [
      "K3s's kubelet-arg is changed",
      Object.fromEntries([LAYOUTS.k3s.cgroupfs]),
      { runs: 'systemd', layout: 'k3s' },
      [
        'Change /etc/rancher/k3s/config.yaml.d/50-own.yaml: +  - cgroup-driver=systemd',
        'systemctl restart k3s-agent',
        'wait',
      ],
    ],
    [
      "K3s's template is changed, never what it generates",
      {
        [`${K3S}/containerd/config.toml`]: containerd(false),
        [`${K3S}/containerd/config.toml.tmpl`]: '{{ .A }}\nSystemdCgroup = false\n',
      },
      { runs: 'cgroupfs', layout: 'k3s' },
      [`Change /${K3S}/containerd/config.toml.tmpl: +SystemdCgroup = true`, 'systemctl restart k3s-agent', 'wait'],
    ],
  ])('%s', async (_, changes, options, expected) => {
    expect(await stepsAt(await nodeWith(changes, options))).toEqual(expected);
  });

  test.each([
    [
      'under both drivers',
      { 'proc/8/cgroup': bySystemd(POD), 'proc/9/cgroup': byCgroupfs(OTHER) },
      { runs: 'cgroupfs', sandboxes: [POD, OTHER] },
    ],
    ['could not be told', {}, { runs: 'cgroupfs', sandboxes: [POD] }],
    ['command line alone', {}, { runs: 'systemd', flags: '--cgroup-driver=cgroupfs' }],
    [
      'belongs to a package',
      { 'usr/lib/systemd/system/kubelet.service': 'A --cgroup-driver=cgroupfs' },
      { runs: 'systemd', flags: '--cgroup-driver=cgroupfs' },
    ],
    [
      'every start rewrites',
      { [`${K3S}/containerd/config.toml`]: containerd(false) },
      { runs: 'cgroupfs', layout: 'k3s' },
    ],
    [
      'stops every container',
      {},
      { runs: 'cgroupfs', flags: '--container-runtime-endpoint=/run/cri-dockerd.sock', socket: 'run/cri-dockerd.sock' },
    ],
    [
      'conmon_cgroup',
      { 'proc/1/comm': 'init' },
      { runs: 'systemd', flags: '--container-runtime-endpoint=/run/crio.sock', socket: 'run/crio.sock' },
    ],
  ])('refused: %s', async (words, changes, options) => {
    expect(await offerAt(await nodeWith(changes, options))).toMatchObject(refused(words));
  });

  test.each(['k3s', 'rke2'])("on %s, the file that Rancher's agent writes is left to Rancher", async (layout) => {
    const file = `etc/rancher/${layout}/config.yaml.d/50-rancher.yaml`;
    const written = JSON.stringify({ 'kubelet-arg': ['cgroup-driver=cgroupfs'] }, null, 2);
    expect(await offerAt(await nodeWith({ [file]: written }, { runs: 'systemd', layout }))).toMatchObject({
      ...refused('would put the old value back'),
      wayOut: expect.stringMatching(/spec\.rkeConfig.*cgroup-driver=systemd/),
    });
  });

  test('a file that is not UTF-8 keeps its bytes, and undo restores it and restarts again', async () => {
    const original = Buffer.from('# \xd7\xa2\xca\xcd\ncgroupDriver: cgroupfs\n', 'latin1');
    const root = await nodeWith({ [CONFIG]: original }, { runs: 'systemd' });
    for (const name of ['systemctl', 'rc-service'])
      fs.writeFileSync(join(root, name), `#!/bin/sh\necho >>${root}/restarts\n`, { mode: 0o755 });
    vi.stubEnv('PATH', `${root}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const read = (path) => fs.readFileSync(join(root, path), 'latin1');
    expect(await fixAt(root)).toMatchObject({ status: 'repaired' });
    expect(read(CONFIG)).toBe(original.toString('latin1').replace('cgroupfs', 'systemd'));
    await undo(...placeAt(root), { approve: async () => true });
    expect([read(CONFIG), read('restarts')]).toEqual([original.toString('latin1'), '\n\n']);
  });
});

describe('reserved names', () => {
  const [SANDBOX, CONTAINER] = ['ab'.repeat(32), 'cd'.repeat(32)];
  const sandbox = (state, uid = 'u1') => [
    1,
    [
      [1, SANDBOX],
      [
        2,
        [
          [1, 'cart'],
          [2, uid],
          [3, 'shop'],
          [4, 1],
        ],
      ],
      [3, state],
    ],
  ];
  const container = (state) => [
    1,
    [
      [1, CONTAINER],
      [2, SANDBOX],
      [
        3,
        [
          [1, 'app'],
          [2, 3],
        ],
      ],
      [6, state],
    ],
  ];
  const [READY, NOT_READY, RUNNING, EXITED] = [0, 1, 1, 2];
  const OF_SANDBOX = `failed to reserve sandbox name "cart_shop_u1_1": name "cart_shop_u1_1" is reserved for "${SANDBOX}"`;
  const OF_CONTAINER = `failed to reserve container name "app_cart_shop_u1_3": name "app_cart_shop_u1_3" is reserved for "${CONTAINER}"`;

  async function offersFor(
    ListPodSandbox,
    ListContainers,
    { message = OF_SANDBOX, restartPolicy = 'Always', files = {} } = {},
  ) {
    const root = folderWith(filesOf('kubeadm', { ...running(KUBELET), ...files }));
    await serveCri(join(root, LAYOUTS.kubeadm.socket), { more: { ListPodSandbox, ListContainers } });
    const [site] = placeAt(root);
    const { state } = await site.diagnose();
    state.add({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { namespace: 'shop', name: 'cart' },
      spec: { nodeName: [...state.hosts.keys()][0], restartPolicy, containers: [] },
      status: { phase: 'Pending', containerStatuses: [{ name: 'app', state: { waiting: { message } } }] },
    });
    return { site, offer: [await reservedNames.plan({ state, site })].flat()[0] };
  }

  test.each([
    ['sandbox', SANDBOX, [sandbox(NOT_READY)], OF_SANDBOX],
    ['container', CONTAINER, [sandbox(READY)], OF_CONTAINER],
  ])('a dead %s goes, unless it has come alive since the plan', async (holder, id, sandboxes, message) => {
    const containers = [container(EXITED)];
    const { site, offer } = await offersFor(sandboxes, containers, { message });
    expect(offer.steps).toMatchObject([{ holder, id }]);
    await removeHolder.check(offer.steps[0], { site });
    containers[0] = container(RUNNING);
    await expect(removeHolder.check(offer.steps[0], { site })).rejects.toThrow('is running');
  });

  const blocked = {
    'proc/7/cmdline': 'calico\0',
    'proc/7/environ': `CNI_CONTAINERID=${SANDBOX}\0`,
    'proc/7/stat': '7 (calico) D 1',
  };
  test.each([
    ['is not dead', [sandbox(READY)], [], {}],
    ['is not dead', [sandbox(NOT_READY)], [container(RUNNING)], {}],
    ['lists no holder', [], [], {}],
    ['under another name', [sandbox(NOT_READY, 'u2')], [], {}],
    ['against its restartPolicy', [sandbox(NOT_READY)], [container(EXITED)], { restartPolicy: 'Never' }],
    ['calico (pid 7) is blocked in the kernel', [sandbox(NOT_READY)], [], { files: blocked }],
  ])('refused: %s', async (words, sandboxes, containers, options) => {
    expect((await offersFor(sandboxes, containers, options)).offer.reason.en).toContain(words);
  });
});
