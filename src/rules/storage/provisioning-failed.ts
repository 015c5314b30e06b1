import { defineRule, type Examples } from '../rule.js';
import { schedulerReason } from '../scheduler-reasons.js';

export default defineRule({
  id: 'storage/provisioning-failed',
  kind: 'cause',
  messages: [
    'failed to provision volume with StorageClass {class}:',
    'ProvisioningFailed',
    // Every claim of a CSI driver gets this event once, in its first seconds.
    {
      match: 'waiting for a volume to be created',
      without: ['ExternalProvisioning {_:int}s'],
      facts: { stage: 'waiting' },
    },
    { match: 'waiting for a volume to be created', with: ['over {_:int}<m|h|d>'], facts: { stage: 'waiting' } },
    "selfLink was empty, can't make reference",
    ...schedulerReason('storage/provisioning-failed', { match: 'node(s) did not have enough free storage' }),
    'no volume plugin matched name: kubernetes.io/no-provisioner',
    { match: 'Failed to provision volume', weak: true },
    { match: 'no volume plugin matched', weak: true },
    { match: 'create process timeout after', weak: true },
  ],
  details: ['external provisioner {provisioner}', 'StorageClass {_}: {reason:text}'],
  settles: true,
  recovery: ['Successfully provisioned volume'],
  explains: { namespace: ['storage/claim-unbound', 'workload/rollout-stalled', 'scheduling/pod-pending'] },
  title: {
    en: 'The provisioner[[ {provisioner}]] does not create the volume[[ of class {class}]]',
    zh: '存储插件[[ {provisioner} ]]没有创建出存储卷[[（StorageClass {class}）]]',
  },
  explanation: [
    {
      en: 'The claim has been handed to {provisioner|an external provisioner}. For some seconds that is normal. If no other event follows, the provisioner is not installed, is not running, or goes by another name than the StorageClass gives.',
      zh: 'PVC 已交给外部存储插件[[ {provisioner} ]]处理，等待几秒是正常的。如果之后再没有别的事件，说明插件没安装、没运行，或者它的名字与 StorageClass 里写的不一致。',
      when: 'stage',
    },
    {
      en: 'The volume could not be made[[: {reason}]]. The usual reasons are the credentials or capacity of the storage behind it, an access mode that it lacks, or a provisioner too old for this Kubernetes.',
      zh: '存储卷创建失败[[：{reason}]]。常见原因是后端存储的凭据或容量有问题、不支持所请求的访问模式，或插件版本对当前 Kubernetes 来说太旧。',
      when: '!stage',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: "Find the class's provisioner and its pod, whose log has the details.",
        zh: '找到 StorageClass 对应的插件及其 Pod，详细原因在它的日志里。',
      },
      run: "kubectl get storageclasses\nkubectl get pods -A | grep -E 'provisioner|csi'",
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Install or fix the provisioner; the claim is retried by itself. Offline, local-path also needs its helper image. If the log says "selfLink was empty", replace nfs-client-provisioner with nfs-subdir-external-provisioner 4 or later.',
        zh: '安装或修复存储插件，PVC 会自动重试。离线环境下 local-path 还需要它的 helper 镜像。如果日志里有 selfLink was empty，请把 nfs-client-provisioner 换成 4.0 以上的 nfs-subdir-external-provisioner。',
      },
    },
  ],
  avoid: [
    {
      en: 'Do not set RemoveSelfLink=false: from Kubernetes 1.24 the API server will not start with it.',
      zh: '不要设置 RemoveSelfLink=false，Kubernetes 1.24 起 API Server 会因此无法启动。',
      when: 'stage',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        "Normal ExternalProvisioning 4s (x42 over 10m) persistentvolume-controller Waiting for a volume to be created either by the external provisioner 'nfs.csi.k8s.io' or manually by the system administrator.",
      facts: { provisioner: 'nfs.csi.k8s.io', stage: 'waiting' },
      command: 'get storageclasses',
    },
    {
      input:
        'Warning ProvisioningFailed 9s local-path failed to provision volume with StorageClass "local-path": create process timeout after 120 seconds',
      facts: { class: 'local-path' },
    },
  ],
  ignore: [
    `Normal ExternalProvisioning 9s persistentvolume-controller waiting for a volume to be created, either by external provisioner "rancher.io/local-path" or manually created by system administrator
Normal ProvisioningSucceeded 5s local-path Successfully provisioned volume pvc-77ab`,
    'Normal ExternalProvisioning 8s persistentvolume-controller waiting for a volume to be created, either by external provisioner "csi.example.com" or manually created by system administrator',
  ],
};
