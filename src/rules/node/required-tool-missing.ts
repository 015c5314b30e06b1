import { borneOutBy, programShown } from '../../model/host/answers.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'node/required-tool-missing',
  kind: 'cause',
  messages: [
    '[ERROR FileExisting-{tool}]',
    { match: '{tool} not found in system path', without: ['WARNING'] },
    'unable to do port forwarding: {tool} not found',
    {
      match: 'exec: <conntrack|crictl|socat|ethtool|ebtables|ipset|nsenter|runc|losetup>: executable file not found',
      without: ['container process'],
    },
    'crictl is required <by the|for> container runtime',
    "requires <conntrack|crictl> to be installed in root's path",
    {
      match:
        'exec: <mount|umount|findmnt|modprobe|ip|tc|mkfs.ext4|mkfs.xfs|blkid|systemctl|docker|containerd>: executable file not found',
      without: ['container process'],
    },
    "couldn't get kubelet version: ... executable file not found",
    'fork/exec {_}/<runc|crun>: no such file',
  ],
  details: ['exec: {tool}: executable', 'requires {tool} to be installed'],
  subjects: ['Node'],
  explains: {
    node: ['node/kubelet-not-running', 'runtime/sandbox-create-failed', 'distro/service-failed'],
    cluster: ['provisioning/plan-failed'],
  },
  needs: ['hosts'],
  confirm: ({ host, facts }) => {
    const shown = programShown(host, facts.tool);
    return borneOutBy(shown?.isInstalled === false && shown);
  },
  isOver: ({ host, facts }) => programShown(host, facts.tool)?.isInstalled === true,
  title: { en: 'The node lacks {tool|a program that Kubernetes needs}', zh: '节点上缺少必需的程序[[ {tool}]]' },
  explanation: [
    {
      en: '{tool|A helper program} is not installed on the host, or is outside the PATH of the component that calls it. Minimal images and installs from bare binaries leave such programs out, and sudo often drops /usr/local/bin from the PATH.',
      zh: '主机上没有安装[[ {tool} ]]这个程序，或者它不在调用方的 PATH 里。精简系统镜像和纯二进制安装常会漏掉这类工具，sudo 也经常会把 /usr/local/bin 从 PATH 中去掉。',
    },
  ],
  check: [
    {
      where: 'node',
      why: { en: 'Run this as root: "not found" confirms it.', zh: '以 root 身份执行；提示找不到即可确认。' },
      run: 'type {tool}',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Install it from your package mirror or installation media. conntrack is in conntrack (Debian) or conntrack-tools (RHEL), crictl in cri-tools, tc in iproute2 or iproute-tc.',
        zh: '从软件源镜像或安装介质安装。conntrack 的包名是 conntrack（Debian）或 conntrack-tools（RHEL），crictl 是 cri-tools，tc 是 iproute2 或 iproute-tc。',
      },
    },
  ],
  references: ['https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/preflight/checks.go'],
});

export const examples: Examples = {
  match: [
    {
      input: '[ERROR FileExisting-conntrack]: conntrack not found in system path',
      facts: { tool: 'conntrack' },
      command: 'type conntrack',
    },
  ],
  ignore: ['[WARNING FileExisting-tc]: tc not found in system path'],
};
