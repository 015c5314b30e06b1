import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/iptables-unusable',
  kind: 'cause',
  messages: [
    'exec: <iptables|iptables-save|iptables-restore>: executable file not found',
    'iptables binary was not found',
    'failed to <locate|open> iptables',
    'iptables is not available on this host',
    'No iptables support for <IPv4|family IPv4>',
    { match: "can't initialize iptables table", without: ['you must be root'] },
    'is incompatible, use nft tool',
    'Failed to initialize nft: Protocol not supported',
    'Could not fetch rule set generation id: Invalid argument',
    'iptables-save failed because there are incompatible nft rules',
    {
      match: "Couldn't load <match|target> {extension}:",
      without: ['target KUBE-', 'target cali-', 'target CNI-', 'target DOCKER', 'target FLANNEL'],
    },
    'Extension {extension} revision {_:int} not supported, missing kernel module',
    '<RULE_APPEND|RULE_INSERT|CHAIN_ADD|TABLE_ADD> failed (<No such file|Operation not supported|Invalid argument>',
    {
      match: 'Failed to execute iptables-restore',
      without: ['xtables lock', 'Resource temporarily unavailable', 'ip6tables'],
    },
    { match: 'unknown option --<set-mark|xor-mark|random-fully|to-destination>', with: ['iptables', 'ip6tables'] },
    {
      match: 'iptables: No chain/target/match by that name',
      without: ['Failed to delete', 'error checking', '-X ', '-F ', '-D '],
      weak: true,
    },
    'Table does not exist (do you need to insmod',
    'neither iptables nor ip6tables usable',
    'could not get iptables version',
    { match: 'failed to ensure iptables rules', weak: true },
    { match: 'Failed to ensure that {_} chain {_} <exists|jumps>', without: ['xtables lock'], weak: true },
    { match: 'error creating chain {_}: <exit status|executable file>', without: ['xtables lock'], weak: true },
  ],
  beats: ['node/required-tool-missing', 'workload/command-not-found'],
  explains: {
    pod: ['effect/pod-cut-off'],
    node: [
      'effect/pod-network-down',
      'network/ip-range-exhausted',
      'network/service-ip-unreachable',
      'distro/service-failed',
      'runtime/socket-unreachable',
      'dns/upstream-unreachable',
    ],
    cluster: ['dns/cluster-dns-unreachable', 'rancher/embedded-k3s-exited'],
  },
  title: {
    en: 'iptables does not work on the node[[ {node}]][[: {extension} is missing]]',
    zh: '节点[[ {node} ]]上的 iptables 无法使用[[：缺少 {extension}]]',
  },
  explanation: [
    {
      en: 'kube-proxy and the network plugins build Services and host ports from iptables rules. The program is missing, or the kernel lacks one of its modules, or the host and a container use different back ends (legacy and nf_tables). After a kernel update, modules cannot be loaded until the reboot.',
      zh: 'kube-proxy 和网络插件靠 iptables 规则实现 Service 和 hostPort。现在要么没装 iptables，要么内核缺少相应模块，要么主机与容器用了不同的后端（legacy 与 nf_tables）。内核升级后如果没重启，模块也会加载不了。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'Shows the version and back end, whether the nat table works, and whether the running kernel has its modules.',
        zh: '查看版本和后端、nat 表是否可用，以及当前内核的模块是否还在。',
      },
      run: 'iptables --version\niptables -t nat -S | head -n 3\nls -ld /lib/modules/$(uname -r)',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "Install iptables and the kernel's extra modules, or reboot into the installed kernel. If a container needs the legacy back end, as Rancher in Docker may, load its modules and list them in /etc/modules-load.d.",
        zh: '安装 iptables 和内核的额外模块包，或重启进入已安装的内核。如果容器需要 legacy 后端（如 Docker 方式运行的 Rancher），加载下列模块并写入 /etc/modules-load.d。',
      },
      run: 'modprobe -a ip_tables iptable_nat iptable_filter iptable_mangle',
    },
    {
      where: 'node',
      why: {
        en: "If the host's iptables is 1.8.0 to 1.8.4, set prefer-bundled-bin: true in config.yaml and restart.",
        zh: '如果主机的 iptables 是 1.8.0–1.8.4，在 config.yaml 中设置 prefer-bundled-bin: true 后重启。',
      },
      run: '{@restartKubelet}',
      only: ['k3s'],
    },
  ],
  avoid: [
    {
      en: 'Do not switch back ends without a reboot: the old rules stay in force, unseen.',
      zh: '切换后端之后一定要重启主机，否则旧规则看不见却仍在生效。',
    },
  ],
  references: [
    'https://github.com/flannel-io/flannel/blob/master/pkg/trafficmngr/iptables/iptables.go',
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/proxy/iptables/proxier.go',
    'https://github.com/rancher/rke2-docs/blob/main/docs/known_issues.md',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Warning FailedCreatePodSandBox 2m (x9 over 6m) kubelet Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "9f1c": plugin type="portmap" failed (add): failed to open iptables: exec: "iptables": executable file not found in $PATH',
      command: 'iptables --version',
    },
    {
      input:
        'E0302 08:15:11.204518 912 proxier.go:1511] "Failed to execute iptables-restore" err="exit status 2: iptables-restore v1.8.7 (legacy): Couldn\'t load match `comment\':No such file or directory"',
      facts: { extension: 'comment' },
    },
    { input: 'failed to destroy network for sandbox "77ab": neither iptables nor ip6tables usable' },
  ],
  ignore: ['I0302 08:15:11.204518 1 server_linux.go:66] "Using iptables proxy"'],
};
