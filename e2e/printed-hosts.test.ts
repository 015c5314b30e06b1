// What real programs print of a machine, pasted after a complaint. Each script has its own network and mounts.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { diagnoseText } from '../src/index.js';
import { folderWith } from '../test/support/command.js';
import { leaf } from '../test/support/node-trees.js';

const TOOLS = join(process.env.LAB_TOOLS ?? join(tmpdir(), 'kubevet-lab-tools'), 'bin');
const locales = mkdtempSync(join(tmpdir(), 'kubevet-locales-'));
afterAll(() => rmSync(locales, { recursive: true }));
execFileSync('localedef', ['-i', 'zh_CN', '-f', 'UTF-8', join(locales, 'zh_CN.UTF-8')]);

/** The transcript of `typed`, after `setUp`. Whatever the script starts ends with it. */
function transcript(setUp, typed, { locale = 'C.UTF-8', files } = {}) {
  const steps = typed.map((command) => `echo '[root@edge-1 ~]#' ${JSON.stringify(command)}; ${command} 2>&1 || true`);
  const script = `set -e; ip link set lo up\n{ ${setUp || ':'}\n} >/dev/null 2>&1\n${steps.join('\n')}\necho '[root@edge-1 ~]#'`;
  const env = { PATH: `${process.env.PATH}:/usr/sbin:${TOOLS}`, LOCPATH: locales, LANG: locale };
  const isolated = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
  return execFileSync('unshare', [...isolated, 'bash', '--norc', '-c', script], {
    encoding: 'utf8',
    env,
    cwd: folderWith(files),
  });
}

const verdictsOn = (...texts) =>
  diagnoseText(texts.join('\n\n')).findings.map(
    ({ id, status, confidence }) => `${id} ${status === 'past' ? status : confidence}`,
  );
const FULL = 'write /var/log/pods/0.log: no space left on device';

describe.each(['C.UTF-8', 'zh_CN.UTF-8'])('in %s', (locale) => {
  const disk = (options, fill) => `mount -t tmpfs -o ${options} /dev/sdb1 /var/log; ${fill} || true`;

  test.each(['df', 'df -h', 'df -Ph', 'df -hT', 'df -alT', 'df -m'])(
    '%s shows a full disk, with or without its command',
    (df) => {
      const text = transcript(disk('size=1m', 'head -c 2M /dev/zero >/var/log/a'), [`${df} /var/log`], { locale });
      const found = [{ id: 'node/disk-full', confidence: 'confirmed', facts: { path: '/var/log', lacking: 'space' } }];
      expect(diagnoseText(text).findings).toMatchObject([
        { ...found[0], subjects: [{ name: 'edge-1' }], evidence: [{ line: 3 }] },
      ]);
      expect(diagnoseText(text.replace(/^\[root.*/gm, '')).findings).toMatchObject(found);
    },
  );

  test('df -i shows that inodes have run out, and only both together clear a disk', () => {
    const [used, roomy] = ['touch /var/log/{1..200}', 'true'].map((fill) => disk('size=9m,nr_inodes=100', fill));
    const both = ['df -h /var/log', 'df -i /var/log'];
    expect(diagnoseText(transcript(used, both, { locale })).findings).toMatchObject([{ facts: { lacking: 'inodes' } }]);
    expect(verdictsOn(FULL, transcript(roomy, both.slice(0, 1), { locale }))).toEqual(['node/disk-full likely']);
    expect(verdictsOn(FULL, transcript(roomy, both, { locale }))).toEqual(['node/disk-full past']);
    expect(verdictsOn(transcript(roomy, both, { locale }), '[root@edge-1 ~]# journalctl -u kubelet', FULL)).toEqual([
      'node/disk-full likely',
    ]);
  });

  test.each(['free', 'free -h', 'free -m'])('%s shows swap and memory', (free) => {
    const memory = (available, swap) =>
      `sed -E 's/^(MemAvailable:).*/\\1 ${available} kB/; s/^(Swap(Total|Free):).*/\\1 ${swap} kB/' /proc/meminfo >info; mount --bind info /proc/meminfo`;
    const after = (...amounts) =>
      verdictsOn('running with swap on is not supported', transcript(memory(...amounts), [free], { locale }));
    expect(after(3_000_000, 2_000_000)).toEqual(['node/swap-enabled confirmed']);
    expect(after(60_000, 0)).toEqual(['node/memory-pressure confirmed', 'node/swap-enabled past']);
  });

  test.each([
    ['date', -2, ['tls/certificate-expired confirmed']],
    ['date -u', 200, []],
  ])('%s beside curl -v and openssl, %d days from the end', async (date, to, verdicts) => {
    const { cert, key } = await leaf('rancher', { to });
    const serve =
      'openssl s_server -www -accept 8443 -cert c -key k & until ss -ltn | grep -q 8443; do sleep 0.1; done';
    for (const command of [
      'curl -skvo /dev/null https://127.0.0.1:8443',
      'openssl x509 -noout -subject -dates -in c',
    ]) {
      const options = { locale, files: { c: cert, k: key } };
      expect(verdictsOn(transcript(serve, [date, command], options))).toEqual(verdicts);
    }
  });
});

test('ip shows an overlay that does not fit, and a missing default route', () => {
  const links = (
    mtu,
  ) => `ip link add eth0 type veth peer name peer; ip link set eth0 up; ip link set peer up; ip addr add 192.0.2.9/24 dev eth0
    ip link add flannel.1 type vxlan id 1 dstport 8472 dev eth0; ip link set eth0 mtu ${mtu}`;
  const routed = (mtu) => `${links(mtu)}; ip route add default via 192.0.2.1`;
  for (const typed of [['ip -d link'], ['ip a', 'ip r'], ['ip -o link', 'ip route show table all']]) {
    expect(verdictsOn(transcript(routed(1400), typed))).toEqual(['network/mtu-mismatch likely']);
    expect(verdictsOn(transcript(routed(1500), typed))).toEqual([]);
  }
  const complaint = 'no default routes found in "/proc/net/route" or "/proc/net/ipv6_route"';
  expect(verdictsOn(complaint, transcript(routed(1500), ['ip route']))).toEqual(['distro/no-default-route past']);
  expect(diagnoseText(`${complaint}\n${transcript(links(1500), ['ip route'])}`).findings[0].evidence).toHaveLength(2);
});

test('ss names the program that holds a port', () => {
  const serve = 'dnsmasq -C /dev/null -p 6443 -x pid -u root';
  const { findings } = diagnoseText(
    `listen tcp :6443: bind: address already in use\n${transcript(serve, ['ss -ltnp'])}`,
  );
  expect(findings).toMatchObject([{ confidence: 'confirmed', facts: { holder: 'dnsmasq' } }]);
});

test.each(['iptables -S', 'iptables-save', 'nft list ruleset'])('%s shows a rule that drops the overlay', (command) => {
  const add = (verdict) =>
    command.startsWith('nft')
      ? `nft add table inet f; nft add chain inet f in '{ type filter hook input priority 0; }'; nft add rule inet f in udp dport 8472 ${verdict.toLowerCase()}`
      : `iptables -A INPUT -p udp --dport 8472 -j ${verdict}`;
  expect(verdictsOn(transcript(add('DROP'), [command]))).toEqual(['network/overlay-blocked likely']);
  expect(verdictsOn(transcript(`${add('ACCEPT')}; ${add('DROP')}`, [command]))).toEqual([]);
});

test.each(['dig', 'dig +short', 'nslookup', 'getent hosts'])('%s shows that a name resolves again', (command) => {
  const serve = (name) =>
    `echo nameserver 127.0.0.1 >conf; mount --bind conf /etc/resolv.conf; dnsmasq -C /dev/null -R -x pid -u root --local=/test/ --host-record=${name},192.0.2.7`;
  const after = (name) =>
    verdictsOn(
      'dial tcp: lookup api.test on 127.0.0.1:53: no such host',
      transcript(serve(name), [`${command} api.test`]),
    );
  expect(after('api.test')).toEqual(['dns/host-not-found past']);
  expect(after('other.test')).toEqual([`dns/host-not-found ${/short|getent/.test(command) ? 'likely' : 'confirmed'}`]);
});

test('etcdctl shows a leader, an alarm and a member that never started', () => {
  const etcd = 'etcd --quota-backend-bytes 200000 & until etcdctl endpoint health; do sleep 0.2; done';
  const complaints =
    'E0302 08:00:00.000000 1 a.go:1] etcdserver: no leader\nE0302 08:00:00.000000 1 a.go:1] etcdserver: mvcc: database space exceeded';
  for (const typed of [
    ['etcdctl endpoint status -w table'],
    ['etcdctl endpoint status', 'etcdctl alarm list'],
    ['etcdctl endpoint health', 'etcdctl alarm list'],
  ])
    expect(verdictsOn(complaints, transcript(etcd, typed)).sort()).toEqual([
      'etcd/no-quorum past',
      'etcd/quota-exceeded past',
    ]);
  const filled = `${etcd}; while head -c 50000 /dev/zero | tr '\\0' a | etcdctl put a; do :; done`;
  for (const command of ['etcdctl endpoint status -w table', 'etcdctl alarm list'])
    expect(verdictsOn(transcript(filled, [command]))).toEqual(['etcd/quota-exceeded confirmed']);
  const added = `${etcd}; etcdctl member add b --learner --peer-urls http://127.0.0.1:2480`;
  for (const command of ['etcdctl member list', 'etcdctl member list -w table'])
    expect(verdictsOn(transcript(added, [command]))).toEqual(['etcd/peer-unreachable likely']);
});

test.each([
  ['1s', ['tls/certificate-expired confirmed']],
  ['240h', ['tls/certificate-expiring confirmed']],
  ['8760h', []],
])("kubeadm's table of certificates that last %s", (period, verdicts) => {
  const config = `apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.9}\n---
apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.0\nencryptionAlgorithm: ECDSA-P256
certificatesDir: /mnt\ncertificateValidityPeriod: ${period}\n`;
  const setUp = `mount -t tmpfs none /mnt; kubeadm init phase certs all --config config; sleep ${period === '1s' ? 2 : 0}`;
  expect(
    verdictsOn(transcript(setUp, ['kubeadm certs check-expiration --config config'], { files: { config } })),
  ).toEqual(verdicts);
});
