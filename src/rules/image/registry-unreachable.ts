import { CONNECTION_FAILURES } from '../connection-failures.js';
import { defineRule, type Examples } from '../rule.js';
import { IMAGE_DETAILS, PULLING } from './pull-failed.js';

export default defineRule({
  id: 'image/registry-unreachable',
  kind: 'cause',
  details: IMAGE_DETAILS,
  likelyCauses: ['node/disk-full', 'network/proxy-misconfigured'],
  messages: [
    {
      match: PULLING,
      with: ['lookup {host}< on|:>', 'no such host', 'Temporary failure in name resolution'],
      facts: { failure: 'dns' },
      without: ['proxyconnect'],
    },
    {
      match: PULLING,
      with: [
        'i/o timeout',
        'connection refused',
        'connection reset by peer',
        'no route to host',
        'network is unreachable',
        'connection timed out',
        'TLS handshake timeout',
        'request canceled',
        'Client.Timeout exceeded',
        ': EOF',
        'dial tcp',
        '/v2/ ... context deadline exceeded',
        '<502 Bad Gateway|503 Service Unavailable|504 Gateway Time>',
      ],
      without: ['proxyconnect', 'dial unix', 'dial tcp: lookup', 'no such host', 'error reading from server'],
    },
    'Network timed out while trying to connect to',
    {
      match: 'failed to copy: <httpReadSeeker|read tcp>',
      with: CONNECTION_FAILURES,
    },
    // A proxy or an ingress answered in the registry's place.
    {
      match: '<unexpected media type|reference for unknown type:> text/html',
      facts: { page: 'yes' },
      beats: ['image/not-found'],
    },
  ],
  beats: [
    'dns/host-not-found',
    'dns/cluster-dns-unreachable',
    'dns/upstream-unreachable',
    'distro/server-unreachable',
    'network/pod-unreachable',
  ],
  explains: {
    pod: ['effect/image-unavailable'],
    node: [
      'effect/registry-unusable',
      'network/calico-node-not-running',
      'network/cni-agent-unreachable',
      'network/flannel-subnet-missing',
      'node/not-registered',
      'node/upgrade-rolled-back',
    ],
    cluster: [
      'provisioning/machine-waiting-for-provider-id',
      'rancher/cluster-agent-disconnected',
      'rancher/system-chart-failed',
    ],
  },
  title: { en: 'The node cannot reach the registry[[ {registry}]]', zh: '节点连不上镜像仓库[[ {registry}]]' },
  explanation: [
    {
      en: "The registry's name[[, {host},]] does not resolve. Pulls use the node's own /etc/resolv.conf and /etc/hosts, never the cluster's DNS, so a Service name does not work here.",
      zh: '镜像仓库的域名[[ {host} ]]解析失败。拉取镜像用的是节点自己的 /etc/resolv.conf 和 /etc/hosts，不经过集群 DNS，所以不能使用 Service 域名。',
      when: 'failure=dns',
    },
    {
      en: "The pull[[ of {image}]] got no usable answer, so the name and credentials have not been tested yet. The node may be offline or behind a firewall, or need a proxy that the runtime does not know: it does not inherit your shell's. From mainland China, Docker Hub and registry.k8s.io are usually out of reach.",
      zh: '拉取镜像[[ {image} ]]时没有得到有效响应，还没走到校验镜像名和凭据这一步。节点可能处于离线环境、被防火墙拦截，或者需要代理而运行时没有配置（它不会继承 shell 的代理）。在中国大陆，Docker Hub 和 registry.k8s.io 通常无法直接访问。',
    },
    {
      en: "The address answered with a web page, not a manifest: a proxy, a login portal or a wrong path in the mirror's endpoint stands where the registry should be.",
      zh: '该地址返回的是网页而不是镜像清单：请求被代理或登录门户拦截了，或者镜像加速地址的路径写错了。',
      when: 'page',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: '200 or 401 means that the node reaches it, and that the runtime lacks your proxy or uses a dead mirror.',
        zh: '返回 200 或 401 说明节点本身能连通，问题在于运行时没配代理，或配置的加速地址已失效。',
      },
      run: "curl -sS -m 10 -o /dev/null -w '%{http_code}\\n' https://{registry}/v2/",
    },
    {
      where: 'node',
      why: {
        en: 'If the image was loaded beforehand, see whether it is still there under this exact name. The kubelet deletes unused images once the disk is 85% full.',
        zh: '如果镜像是提前导入的，确认它还在、且名字完全一致。磁盘使用率超过 85% 时，kubelet 会清理未使用的镜像。',
      },
      run: { rke1: 'docker images\ndf -h /var/lib', other: '{@crictl} images\ndf -h /var/lib' },
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "Restore DNS or the route, or give containerd a mirror that the node reaches, in /etc/containerd/certs.d/REGISTRY/hosts.toml with config_path set, or a proxy in its systemd unit. For kubeadm's own images use --image-repository.",
        zh: '修复 DNS 或路由；或者为 containerd 配置可访问的镜像源（/etc/containerd/certs.d/仓库地址/hosts.toml，并设置 config_path），或在其 systemd 单元中配置代理。kubeadm 自身的镜像可用 --image-repository 指定仓库。',
      },
      run: 'systemctl daemon-reload &&\n{@restartRuntime}',
      only: ['kubeadm'],
    },
    {
      where: 'node',
      why: {
        en: 'Restore DNS or the route, or name a reachable mirror in registries.yaml, or put image archives in agent/images; then restart. If Rancher provisions the cluster, set the mirror there, since it rewrites the file.',
        zh: '修复 DNS 或路由；或在 registries.yaml 中配置可访问的镜像源，或把离线镜像包放到 agent/images，然后重启。由 Rancher 创建的集群要在 Rancher 里配置，否则该文件会被覆盖。',
      },
      run: '{@restartRuntime}',
      only: ['rke2', 'k3s', 'rancher-docker'],
    },
    {
      where: 'node',
      why: {
        en: 'Restore DNS or the route, or set registry-mirrors in /etc/docker/daemon.json and reload Docker.',
        zh: '修复 DNS 或路由，或在 /etc/docker/daemon.json 中配置 registry-mirrors 并重新加载 Docker。',
      },
      run: 'systemctl reload docker',
      only: ['rke1'],
      when: 'distro=rke1',
    },
  ],
  avoid: [
    {
      en: 'Do not prune images on this node: they cannot be pulled again.',
      zh: '不要清理这个节点上的镜像，删掉之后就拉不回来了。',
    },
  ],
  references: [
    'https://github.com/containerd/containerd/blob/main/core/remotes/docker/resolver.go',
    'https://github.com/rancher/rke2-docs/blob/main/docs/install/private_registry.md',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Warning Failed 1m (x4 over 3m) kubelet Failed to pull image "registry.example.com/shop/cart:2.1": failed to resolve reference "registry.example.com/shop/cart:2.1": failed to do request: Head "https://registry.example.com/v2/shop/cart/manifests/2.1": dial tcp 203.0.113.9:443: i/o timeout',
      facts: { image: 'registry.example.com/shop/cart:2.1', registry: 'registry.example.com' },
      command: 'https://registry.example.com/v2/',
    },
    {
      input:
        'Warning Failed 1m (x4 over 3m) kubelet Failed to pull image "registry.example.com/shop/cart:2.1": failed to resolve reference "registry.example.com/shop/cart:2.1": failed to do request: Head "https://registry.example.com/v2/shop/cart/manifests/2.1": dial tcp: lookup registry.example.com on 127.0.0.53:53: no such host',
      facts: { failure: 'dns', host: 'registry.example.com' },
    },
    {
      input:
        'Error response from daemon: Get "https://registry.example.com/v2/": net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)',
      facts: { registry: 'registry.example.com' },
    },
    {
      input:
        'failed to pull and unpack image "registry.example.com/shop/cart:1": failed to unpack image on snapshotter overlayfs: unexpected media type text/html for sha256:4be1: not found',
    },
  ],
  ignore: ['Get "https://shop.example.com/health": dial tcp 203.0.113.9:443: i/o timeout'],
};
