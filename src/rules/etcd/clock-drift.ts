import { observationShown } from '../../model/host/observation.js';
import { lastShown } from '../../model/host/shown.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'etcd/clock-drift',
  kind: 'cause',
  messages: ['prober found high clock drift', 'clock difference against peer {peer} is too high'],
  details: ['clock-drift:{drift},', 'too high [{drift:text} 1s]', 'remote-peer-id:{peer},'],
  explains: { cluster: ['tls/certificate-not-yet-valid'] },
  needs: ['hosts'],
  confirm: ({ host }) => {
    const shown = lastShown(host, 'clockSync');
    return host && shown && !shown.isSynchronised ? observationShown(host, shown, { confidence: 'likely' }) : undefined;
  },
  title: { en: "etcd members' clocks differ[[ by {drift}]]", zh: 'etcd 成员之间的时钟不一致[[（相差 {drift}）]]' },
  explanation: [
    {
      en: "This member's clock is more than a second from that of {peer|a peer}. etcd itself keeps working, but new tokens and certificates may be refused as not yet valid. A very slow link can give the same warning.",
      zh: '该成员与对端[[ {peer} ]]的时钟相差超过一秒。etcd 本身仍能工作，但新签发的 token 和证书可能因“尚未生效”被拒绝。网络延迟极高时也会出现同样的告警。',
    },
  ],
  check: [
    {
      where: 'server',
      why: {
        en: 'Run this on every etcd node; each should be synchronized.',
        zh: '在每个 etcd 节点上执行，都应显示已同步。',
      },
      run: 'timedatectl',
    },
  ],
  fix: [
    {
      where: 'server',
      why: {
        en: 'Point all of them at the same time server, an internal one if offline, and turn synchronisation on.',
        zh: '让所有节点使用同一个时间服务器（离线环境用内网的），并开启同步。',
      },
      run: 'timedatectl set-ntp true',
    },
  ],
  references: ['https://github.com/etcd-io/etcd/blob/main/server/etcdserver/api/rafthttp/probing_status.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        '{"level":"warn","ts":"2025-03-02T08:15:11.204Z","caller":"etcdserver/server.go:112","msg":"prober found high clock drift","remote-peer-id":"91bc3c398fb3c146","clock-drift":"41.2s","rtt":"1ms"}',
      facts: { drift: '41.2s' },
      command: 'timedatectl',
    },
  ],
  ignore: ['System clock synchronized: yes'],
};
