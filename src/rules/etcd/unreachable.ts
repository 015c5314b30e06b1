import { missingProcess, stoppedUnit } from '../../model/host/components.js';
import { stoppedComponent } from '../../model/host/containers.js';
import { hasLeader } from '../../model/host/etcd.js';
import { present } from '../../model/lookup.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'etcd/unreachable',
  kind: 'symptom',
  messages: [
    {
      match: 'addrConn.createTransport failed to connect to',
      with: [':2379'],
      without: ['operation was canceled', 'context canceled', 'use of closed network connection'],
    },
    ':2379: <connect: connection refused|connect: no route to host|i/o timeout|getsockopt: connection refused>',
    '[-]etcd<|-readiness> failed',
    'Unable to create storage backend',
    'Error creating leases: error creating storage factory',
    'etcd cluster is unavailable or misconfigured',
    'Failed to test <data store|etcd> connection',
    'error execution phase check-etcd',
    { match: 'retrying of unary invoker failed', with: ['DeadlineExceeded', 'Unavailable'], weak: true },
    { match: 'failed to get etcd status', weak: true },
    { match: 'etcd cluster is not healthy', weak: true },
    { match: 'failed to create etcd client', weak: true },
    { match: 'Failed to check local etcd status', weak: true },
    { match: 'Failed to get apiserver address from etcd', weak: true },
    { match: 'failed to get MemberList from server', weak: true },
    { match: 'error syncing endpoints with etcd', weak: true },
    'etcd-{_:int} Unhealthy',
    { match: 'connect to {_}< port |:>2379', weak: true },
    { match: 'etcd cluster join failed', weak: true },
    {
      match: 'Waiting for etcd server to become available',
      near: [
        'Waiting for etcd server to become available ... Waiting for etcd server to become available ... Waiting for etcd server to become available',
      ],
      weak: true,
    },
    { match: ':2379 is unhealthy', weak: true },
    { match: 'dial tcp {_}:2379', weak: true },
    { match: 'Failed to get the status of endpoint', weak: true },
    { match: 'Error: unhealthy cluster', weak: true },
  ],
  details: ['dial tcp {address}:2379'],
  settles: true,
  explains: {
    pod: ['workload/crash-loop', 'workload/probe-failing'],
    cluster: [
      'api/server-unreachable',
      'api/leader-election-lost',
      'api/controller-manager-not-running',
      'scheduling/scheduler-not-running',
    ],
  },
  likelyCauses: [
    'tls/certificate-expired',
    'etcd/no-quorum',
    'etcd/data-corrupt',
    'node/disk-full',
    'etcd/slow-disk',
    'etcd/membership-conflict',
    'etcd/peer-unreachable',
    'etcd/cluster-id-mismatch',
    'tls/client-certificate-rejected',
    'node/port-in-use',
    'runtime/sandbox-image-unavailable',
  ],
  needs: ['hosts'],
  isOver: ({ host }) => hasLeader(host),
  inspectHost: (host) => [
    ...stoppedComponent(host, 'etcd'),
    ...stoppedUnit(host, 'etcd'),
    ...(present(host.etcd) && !hasLeader(host) ? missingProcess(host, 'etcd', 'kube-apiserver') : []),
  ],
  observes: ['unit'],
  title: { en: 'etcd does not answer[[ at {address}]]', zh: 'etcd[[（{address}）]]没有响应' },
  explanation: [
    {
      en: 'The API server cannot work without etcd, and exits when it gets no connection on port 2379. A few seconds of this at start-up is normal. If it lasts, etcd is down or has no leader, and its own log says why.',
      zh: 'API Server 离不开 etcd，连不上 2379 端口就会退出。启动时出现几秒属于正常现象；如果持续出现，说明 etcd 没运行或没有 leader，原因要看 etcd 自己的日志。',
    },
  ],
  check: [
    {
      where: 'server',
      why: { en: "Read the end of etcd's log.", zh: '查看 etcd 日志的末尾。' },
      run: '{@etcdLog} | tail -n 60',
    },
    {
      where: 'server',
      why: {
        en: "If there is no log, etcd never started; the kubelet's log says why.",
        zh: '如果没有日志，说明 etcd 根本没启动，原因在 kubelet 日志里。',
      },
      run: '{@kubeletLog} | grep etcd | tail -n 20',
    },
  ],
  fix: [
    {
      where: 'server',
      why: {
        en: 'Here etcd is a unit of its own, and is down. Read its journal, correct what that names, and start it.',
        zh: '这里的 etcd 是独立的 systemd 服务，目前已停止。先查看它的日志，改正其中指出的问题，然后启动它。',
      },
      run: 'systemctl start etcd',
      when: 'unit',
    },
  ],
  references: ['https://github.com/kubernetes/apiserver/blob/master/pkg/storage/storagebackend/factory/etcd3.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        'W0302 08:15:11.204518 1 logging.go:59] [core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused"',
      facts: { address: '127.0.0.1' },
      distro: 'kubeadm',
      command: 'kube-system_etcd-',
    },
    { input: '[-]etcd failed: reason withheld' },
    { input: 'etcd-0   Unhealthy   Get https://192.0.2.7:4001/health: EOF' },
    { input: 'level=fatal msg="etcd cluster join failed: context deadline exceeded"' },
  ],
  ignore: [
    '[+]etcd ok',
    'grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: dial tcp 127.0.0.1:2379: operation was canceled',
  ],
  followUp: {
    output:
      '{"level":"panic","ts":"2025-03-02T08:15:11.204Z","caller":"etcdserver/server.go:112","msg":"failed to recover v3 backend from snapshot","error":"failed to find database snapshot file"}',
    finds: 'etcd/data-corrupt',
  },
};
