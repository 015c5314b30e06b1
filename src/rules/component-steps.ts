import type { Advice } from './rule.js';
import { inTurn } from './shell.js';

/** The steps for a component that is down. The fact `unit` says that it runs under systemd, and not as a pod. */
export function componentSteps<const Name extends string>(name: Name, where: 'node' | 'server') {
  const podLog = `tail -qn 40 /var/log/pods/kube-system_${name}-*/*/*.log` as const;
  return {
    check: [
      {
        where,
        why: { en: 'The end of its log says why it stopped.', zh: '日志末尾会说明它为什么停止。' },
        run: `journalctl -u ${name} -n 40 --no-pager`,
        when: 'unit',
      },
      {
        where,
        why: {
          en: "The end of its log says why it stopped. If there is no log, it was never started, and the kubelet's log says why.",
          zh: '日志末尾会说明它为什么停止。如果没有日志，说明它根本没启动，原因在 kubelet 日志里。',
        },
        run: {
          rke1: `docker logs --tail 40 ${name}`,
          k3s: 'journalctl -u k3s -u k3s-agent -n 200 --no-pager',
          other: podLog,
        },
        when: '!unit',
      },
    ],
    start: {
      where,
      why: {
        en: 'Correct what the log names, if anything. Then start it.',
        zh: '如果日志指出了问题，先改正，然后启动它。',
      },
      run: inTurn(`systemctl start ${name}`, `systemctl status ${name} --no-pager`),
      when: 'unit',
    },
  } as const satisfies { check: readonly Advice[]; start: Advice };
}

export const RESTORE_STATIC_POD = {
  where: 'server',
  why: {
    en: 'Correct what the log names. On kubeadm, its manifest must be in /etc/kubernetes/manifests: the kubelet starts it from there by itself. On RKE2 and K3s, look in config.yaml for a wrong argument or a disable- option.',
    zh: '改正日志指出的问题。kubeadm 集群中，它的清单必须放在 /etc/kubernetes/manifests，kubelet 会自动从那里启动它。RKE2 和 K3s 则检查 config.yaml 里是否有错误的参数或 disable- 选项。',
  },
  when: '!unit',
} as const satisfies Advice;
