import { borneOutBy, programShown } from '../../model/host/answers.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'storage/mount-helper-missing',
  kind: 'cause',
  messages: [
    'you might need a /sbin/mount.',
    'mount.type helper program',
    { match: 'wrong fs type, bad option, bad superblock on {_}:/', facts: { client: 'NFS' } },
    { match: 'unknown filesystem type <nfs|nfs4>', facts: { client: 'NFS' } },
    { match: "NFS: mount program didn't pass remote address", facts: { client: 'NFS' } },
    { match: 'rpc.statd is not running but is required', facts: { client: 'NFS' } },
    'unknown filesystem type <cifs|glusterfs|ceph>',
    {
      match:
        '<iscsiadm: No such file or directory|iscsiadm: command not found|iscsiadm: executable file not found|make sure you have iscsiadm|can not connect to iSCSI daemon|Cannot perform discovery. Initiatorname required>',
      facts: { client: 'iSCSI' },
    },
    'bad option; for several filesystems',
  ],
  beats: [
    'storage/filesystem-damaged',
    'storage/nfs-mount-failed',
    'node/required-tool-missing',
    'workload/command-not-found',
  ],
  explains: {
    pod: ['workload/rollout-stalled', 'workload/crash-loop', 'workload/pod-stuck-creating'],
    node: ['storage/mount-timeout', 'storage/csi-driver-missing'],
  },
  needs: ['hosts'],
  confirm: ({ host, facts }) => {
    const shown =
      facts.client === 'iSCSI'
        ? programShown(host, 'iscsiadm')
        : facts.client === 'NFS'
          ? programShown(host, 'mount.nfs')
          : undefined;
    return borneOutBy(shown?.isInstalled === false && shown);
  },
  title: {
    en: 'The node[[ {node}]] lacks the {client|storage} client that the volume needs',
    zh: '节点[[ {node} ]]缺少挂载存储卷所需的[[ {client} ]]客户端',
  },
  explanation: [
    {
      en: 'Volumes are mounted by the node, not by the container, so the client must be installed on every node that may run the pod. Longhorn needs iSCSI for all its volumes, and NFS too for ReadWriteMany.',
      zh: '存储卷由节点而不是容器来挂载，所以每个可能运行该 Pod 的节点都要装客户端。Longhorn 的所有卷都需要 iSCSI，ReadWriteMany 的卷还需要 NFS。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'Run as root, this shows which clients are installed.',
        zh: '以 root 身份执行，查看已安装哪些客户端。',
      },
      run: 'type mount.nfs mount.cifs mount.ceph mount.glusterfs iscsiadm\nsystemctl is-active iscsid',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Install nfs-common (Debian, Ubuntu), nfs-utils (RHEL) or nfs-client (SUSE); for SMB, cifs-utils. The mount is retried by itself.',
        zh: '安装 nfs-common（Debian、Ubuntu）、nfs-utils（RHEL）或 nfs-client（SUSE）；SMB 则安装 cifs-utils。挂载会自动重试。',
      },
      when: '!client=iSCSI',
    },
    {
      where: 'node',
      why: {
        en: 'Install open-iscsi (iscsi-initiator-utils on RHEL), then start its service.',
        zh: '安装 open-iscsi（RHEL 上是 iscsi-initiator-utils），然后启动服务。',
      },
      run: 'systemctl enable --now iscsid',
      when: 'client=iSCSI',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/staging/src/k8s.io/mount-utils/mount_linux.go',
    'https://github.com/longhorn/longhorn-manager/blob/master/app/daemon.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Output: mount: /var/lib/kubelet/pods/4be1/volumes/kubernetes.io~nfs/data: bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program.',
      command: 'type mount.nfs',
    },
    {
      input:
        'level=fatal msg="Error starting manager: failed to check environment, please make sure you have iscsiadm/open-iscsi installed on the host"',
      facts: { client: 'iSCSI' },
      command: 'enable --now iscsid',
    },
  ],
  ignore: ['Mounting command: mount'],
};
