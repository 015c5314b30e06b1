import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'etcd/cluster-id-mismatch',
  kind: 'cause',
  messages: ['cluster ID mismatch'],
  details: [
    'remote-peer-cluster-id:{remoteCluster},',
    'local-member-cluster-id:{localCluster},',
    '(got {remoteCluster} want {localCluster})',
  ],
  explains: {
    pod: ['workload/crash-loop', 'workload/probe-failing'],
    cluster: ['effect/etcd-down', 'etcd/no-quorum', 'etcd/peer-unreachable'],
  },
  title: { en: 'etcd members belong to different clusters', zh: 'etcd 成员不属于同一个集群' },
  explanation: [
    {
      en: "A member's cluster id is fixed when its data directory is created. These differ[[ ({localCluster} here, {remoteCluster} there)]], so the members ignore each other. One of them started a cluster of its own, kept data from an earlier one, or was restored alone.",
      zh: '成员的集群 ID 在创建数据目录时就已确定。现在两边不一致[[（本机 {localCluster}，对端 {remoteCluster}）]]，因此互相拒绝通信。其中一方自己初始化了新集群、沿用了以前的数据，或被单独恢复过。',
    },
  ],
  check: [
    {
      where: 'server',
      why: {
        en: 'Run this on each member. The cluster with your data has the far higher revision, as a rule; be sure before going on. If the host has no etcdctl, install it, or run this in the etcd container (K3s has none).',
        zh: '在每个成员上执行。存有业务数据的那个集群，revision 通常大得多；务必确认清楚再继续。主机上没有 etcdctl 的话请先安装，或者到 etcd 容器里执行（K3s 没有该容器）。',
      },
      run: "{@etcdctl} endpoint status -w fields | grep -E 'ClusterID|Revision|DBSize'",
    },
  ],
  fix: [
    {
      where: 'server',
      why: {
        en: "On the stray member only: stop it and move its data directory aside. Remove it from the right cluster's member list and join it again: with kubeadm join --control-plane, with server set on K3s and RKE2, or with initial-cluster-state=existing. What was written to the stray member alone is lost.",
        zh: '只处理走散的那个成员：停止它并移走其数据目录，从正确集群的成员列表中删除它，再重新加入。kubeadm 用 kubeadm join --control-plane，K3s 和 RKE2 配置 server 参数，独立部署的 etcd 用 initial-cluster-state=existing。只写入了该成员的数据会丢失。',
      },
    },
  ],
  avoid: [
    {
      en: 'Do not wipe the data directory on every member: that erases the cluster.',
      zh: '不要清空所有成员的数据目录：那等于删除整个集群。',
    },
  ],
  references: ['https://github.com/etcd-io/etcd/blob/main/server/etcdserver/api/rafthttp/http.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        '2025-03-02 08:15:11.204518 E | rafthttp: request cluster ID mismatch (got 4be1c07a9d3f want 77ab19e0c2d4)',
      facts: { localCluster: '77ab19e0c2d4' },
      command: 'endpoint status -w fields',
    },
  ],
  ignore: [
    '{"level":"info","ts":"2025-03-02T08:15:11.204Z","caller":"etcdserver/server.go:112","msg":"added member","cluster-id":"77ab19e0c2d4"}',
  ],
};
