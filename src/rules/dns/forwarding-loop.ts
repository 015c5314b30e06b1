import { observationShown } from '../../model/host/observation.js';
import { shownOn } from '../../model/host/shown.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'dns/forwarding-loop',
  kind: 'cause',
  messages: [
    'detected for zone {zone}, see',
    'plugin/loop: <Loop|Seen|Forwarding loop detected>',
    'coredns.io/plugins/loop#troubleshooting',
  ],
  explains: {
    pod: ['effect/pod-cut-off', 'workload/job-failed'],
    cluster: ['dns/cluster-dns-unreachable', 'dns/coredns-not-ready', 'rancher/agent-cannot-resolve-server'],
  },
  needs: ['hosts'],
  confirm: ({ host }) => {
    const shown = shownOn(host, 'resolvers', ({ file }) => file).find(({ addresses }) =>
      addresses.some((address) => /^127\.|^::1$/.test(address)),
    );
    return host && shown ? observationShown(host, shown) : undefined;
  },
  title: { en: 'CoreDNS forwards queries to itself', zh: 'CoreDNS 把查询转发给了自己，形成环路' },
  explanation: [
    {
      en: "CoreDNS takes its upstream servers from the node's resolv.conf. That names a local address such as systemd-resolved's 127.0.0.53, which inside the pod is CoreDNS itself. It detects the loop and exits, and the cluster has no DNS.",
      zh: 'CoreDNS 的上游服务器取自节点的 resolv.conf，而其中写的是本机地址（如 systemd-resolved 的 127.0.0.53），在 Pod 里这就是 CoreDNS 自己。它检测到环路后退出，整个集群因此没有 DNS。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: "Look for a name server in 127.0.0.0/8, or the cluster's own DNS address.",
        zh: '查看是否有 127 开头的 nameserver，或集群 DNS 自己的地址。',
      },
      run: 'cat /etc/resolv.conf\ncat /run/systemd/resolve/resolv.conf',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "Use a file that lists only real servers; with systemd-resolved, /run/systemd/resolve/resolv.conf. Name it as resolvConf in the kubelet's config file, or as resolv-conf in config.yaml on RKE2 and K3s, and restart.",
        zh: '改用只包含真实 DNS 服务器的文件，使用 systemd-resolved 时即 /run/systemd/resolve/resolv.conf。在 kubelet 配置文件中用 resolvConf 指向它（RKE2 和 K3s 是 config.yaml 的 resolv-conf），然后重启。',
      },
      run: '{@restartKubelet}',
    },
    {
      where: 'cluster',
      why: {
        en: 'Recreate the CoreDNS pods, which keep the old file.',
        zh: '重建 CoreDNS 的 Pod，否则它们仍使用旧文件。',
      },
      run: {
        rke2: 'kubectl -n kube-system rollout restart deployment rke2-coredns-rke2-coredns',
        other: 'kubectl -n kube-system rollout restart deployment coredns',
      },
    },
  ],
  avoid: [
    {
      en: 'Do not remove "loop" from the Corefile: the loop remains, and uses up CPU and memory instead.',
      zh: '不要从 Corefile 里删掉 loop：环路依然存在，只会转而耗尽 CPU 和内存。',
    },
  ],
  references: ['https://github.com/coredns/coredns/blob/master/plugin/loop/loop.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        '[FATAL] plugin/loop: Loop (127.0.0.1:41234 -> :53) detected for zone "example.com.", see https://coredns.io/plugins/loop#troubleshooting. Query: "HINFO 1.2."',
      facts: { zone: 'example.com.' },
      command: 'restart deployment coredns',
    },
  ],
  ignore: ['    loop\n    reload'],
};
