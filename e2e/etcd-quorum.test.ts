import { expect, test } from 'vitest';
import { until, withLab } from './lab.js';
import { outcomeOf, repairer } from './repairing.js';

const NAMES = ['one', 'two', 'three'];
const PKI = '/etc/kubernetes/pki/etcd';
const peerUrl = (i) => `http://127.0.0.1:${2480 + i}`;

/** The first is this node's member, with kubeadm's certificates. The others go by other names, as if on other machines. */
function unitOf(name, i) {
  const client = i ? `http://127.0.0.1:${2470 + i}` : 'https://127.0.0.1:2470';
  const own = `--cert-file ${PKI}/server.crt --key-file ${PKI}/server.key --trusted-ca-file ${PKI}/ca.crt --listen-metrics-urls http://127.0.0.1:2381`;
  const command = `${i ? `-a ${name} ` : ''}etcd --name ${name} --data-dir /var/lib/etcd/${name} --listen-client-urls ${client} \
--advertise-client-urls ${client} --listen-peer-urls ${peerUrl(i)} --initial-advertise-peer-urls ${peerUrl(i)} \
--initial-cluster ${NAMES.map((one, j) => `${one}=${peerUrl(j)}`)} ${i ? '' : own}`;
  return `echo '${command}' >/run/units/${i ? name : 'etcd'}`;
}

test("a restart that would lose etcd's quorum is refused, also where expired certificates hide the members", () =>
  withLab({ node: false }, async (lab) => {
    const expire = (name) => lab.sh(`kubeadm certs renew ${name} --config /run/short.yaml; sleep 2`);
    const peers = (count) =>
      until(async () => {
        const page = await lab.sh('busybox wget -qO- http://127.0.0.1:2381/metrics');
        return page.match(/^etcd_network_active_peers.* 1$/gm)?.length === count;
      });
    const member = () => lab.sh('cat /run/units/etcd.pid');
    await lab.sh(`kill -KILL $(cat /run/units/kube-{apiserver,controller-manager}.pid); systemctl stop etcd
      { cat /run/kubeadm.yaml; echo 'certificateValidityPeriod: 1s'; } >/run/short.yaml
      ${NAMES.map(unitOf).join('\n')}
      systemctl start etcd two three`);
    await peers(2);
    await lab.sh('systemctl stop three');
    await expire('etcd-peer');
    await peers(1);
    const [run, before, peer] = [repairer(lab, 'quorum'), await member(), await lab.sh(`cat ${PKI}/peer.crt`)];
    const refused = (who) => [
      1,
      expect.stringMatching(`refused: etcd needs 2 of its 3 members.* Not connected: ${who}`),
    ];
    expect(outcomeOf(await run.fix('--all'))).toEqual(refused('three'));
    await expire('etcd-server');
    expect(outcomeOf(await run.fix('--all'))).toEqual(refused('member '));
    expect([await member(), await lab.sh(`cat ${PKI}/peer.crt`)]).toEqual([before, peer]);

    await lab.sh('systemctl start three');
    await peers(2);
    expect(outcomeOf(await run.fix('--all'))).toEqual([0, 'tls/certificate-expired repaired']);
    expect(await member()).not.toBe(before);

    await peers(2);
    await lab.sh('systemctl stop two');
    await peers(1);
    expect(outcomeOf(await run.undo())).toEqual([2, refused('two')[1]]);
  }));
