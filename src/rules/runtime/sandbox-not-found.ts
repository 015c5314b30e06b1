import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'runtime/sandbox-not-found',
  kind: 'symptom',
  messages: [
    'when try to find sandbox ... <not found|does not exist>',
    'StopPodSandbox ... code = NotFound',
    'KillPodSandboxError ... code = NotFound',
    // The kubelet follows the error with this line, which gives no reason.
    { match: 'Failed to stop sandbox', near: ['when try to find sandbox'], without: ['failed to destroy network'] },
  ],
  details: ['find sandbox {sandbox}: <not found|does not exist>'],
  incidental: true,
  settles: true,
  likelyCauses: [
    'runtime/sandbox-name-reserved',
    'runtime/storage-corrupt',
    'runtime/socket-unreachable',
    'node/disk-full',
    'distro/containerd-exited',
  ],
  title: {
    en: 'The kubelet tries to stop a sandbox that the runtime no longer knows',
    zh: 'kubelet 要停止的 sandbox 在运行时中已不存在',
  },
  explanation: [
    {
      en: 'The kubelet remembers a sandbox[[ of {pod}]] that the runtime has dropped, or failed to load when it restarted. Once, as a pod is deleted, this is harmless. If it repeats, the pod cannot be started again until the two agree.',
      zh: 'kubelet 还记着[[ {pod} 的]]一个 sandbox，而运行时已将它删除，或重启时没能加载它。删除 Pod 时偶尔出现一次没有影响；如果反复出现，在两边状态一致之前 Pod 无法重新启动。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'Shows what went wrong in the runtime when it lost the sandbox.',
        zh: '查看运行时丢失 sandbox 前后的报错。',
      },
      run: "{@runtimeLog} | grep -E 'level=(error|fatal)' | tail -n 40",
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "If the runtime's log shows nothing else, restart the kubelet so that it lists the sandboxes afresh.",
        zh: '如果运行时日志里没有别的错误，重启 kubelet，让它重新获取 sandbox 列表。',
      },
      run: '{@restartKubelet}',
    },
  ],
  references: [
    'https://github.com/containerd/containerd/blob/main/internal/cri/server/sandbox_stop.go',
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kuberuntime/kuberuntime_manager.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'E0302 08:15:11.204518 912 remote_runtime.go:140] "StopPodSandbox from runtime service failed" err="rpc error: code = NotFound desc = an error occurred when try to find sandbox \\"5d1e77\\": not found"',
      facts: { sandbox: '5d1e77' },
      command: 'docker exec RANCHER_CONTAINER tail',
      distro: 'rancher-docker',
    },
  ],
  ignore: ['level=info msg="StopPodSandbox for \\"5d1e77\\" returns successfully"'],
  followUp: {
    output:
      'time="2025-03-02T08:15:11Z" level=error msg="RunPodSandbox for &PodSandboxMetadata{Name:cart-0,Uid:4be1,Namespace:shop,Attempt:3,} failed, error" error="failed to reserve sandbox name \\"cart-0_shop_4be1_3\\": name \\"cart-0_shop_4be1_3\\" is reserved for \\"77ab\\""',
    finds: 'runtime/sandbox-name-reserved',
  },
};
