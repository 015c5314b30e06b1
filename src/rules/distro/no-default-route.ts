import { observationShown } from '../../model/host/observation.js';
import { lastShown } from '../../model/host/shown.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'distro/no-default-route',
  kind: 'cause',
  messages: [
    'no default routes found in',
    'unable to select an IP from default routes',
    'Unable to find default route',
    'failed to get default interface',
  ],
  explains: { pod: ['workload/crash-loop'], node: ['effect/distro-down'] },
  needs: ['hosts'],
  confirm: ({ host }) => {
    const shown = lastShown(host, 'defaultRoute');
    return host && shown && !shown.device
      ? observationShown(host, shown, { confidence: 'likely', text: 'ip route shows no default route' })
      : undefined;
  },
  isOver: ({ host }) => lastShown(host, 'defaultRoute')?.device !== undefined,
  title: { en: '{node|The host} has no usable default route', zh: '主机[[ {node} ]]没有可用的默认路由' },
  explanation: [
    {
      en: "Kubernetes picks the node's address from the interface of the default route, and Service traffic needs that route even offline. There is none, or its interface has only a link-local address. At boot, the network may simply not have been up yet.",
      zh: 'Kubernetes 根据默认路由所在的网卡来选择节点地址；即使是离线环境，Service 流量也需要这条路由。现在没有默认路由，或该网卡只有链路本地地址。如果发生在开机时，也可能只是网络还没就绪。',
    },
  ],
  check: [
    {
      where: 'node',
      why: { en: 'If no line starts with "default", that confirms it.', zh: '如果没有以 default 开头的行，即可确认。' },
      run: 'ip route\nip -6 route show default',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "Add a default route through the network's gateway. If there is no gateway, add this dummy one, and set node-ip to the real address. Put it in the host's network configuration too, or it is lost at reboot.",
        zh: '添加一条指向网关的默认路由。没有网关时，可按下面的命令加一条虚拟路由，并把 node-ip 设为真实地址。还要写入主机的网络配置，否则重启后会丢失。',
      },
      run: 'ip link add dummy0 type dummy && ip link set dummy0 up &&\nip addr add 203.0.113.254/31 dev dummy0 &&\nip route add default via 203.0.113.255 dev dummy0 metric 1000',
    },
  ],
  references: [
    'https://github.com/rancher/rke2-docs/blob/main/docs/install/airgap.md',
    'https://github.com/k3s-io/k3s/issues/7865',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Mar 02 08:15:11 edge-3 k3s[912]: time="2025-03-02T08:15:11Z" level=fatal msg="no default routes found in \\"/proc/net/route\\" or \\"/proc/net/ipv6_route\\""',
      subjects: ['Node edge-3'],
      command: 'ip -6 route show default',
    },
  ],
  ignore: ['default via 10.0.4.1 dev eth0'],
};
