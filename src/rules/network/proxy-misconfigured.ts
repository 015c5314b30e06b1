import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/proxy-misconfigured',
  kind: 'cause',
  messages: [
    'proxyconnect tcp',
    'Proxy Authentication Required',
    'from proxy after CONNECT',
    'CONNECT tunnel failed',
    'Tunnel connection failed: {_:int}',
    'Could not resolve proxy',
    // Go reports a proxy's refusal of CONNECT by the bare status text.
    'Unable to connect to the server: <Forbidden|Service Unavailable|Bad Gateway|Gateway Timeout>',
    { match: 'https://{_}:6443{_}: <Forbidden|Service Unavailable>', without: ['Forbidden:', 'Forbidden ('] },
    {
      match: 'https://<10.96.0.1|10.43.0.1>:443{_}: <Forbidden|Service Unavailable>',
      without: ['Forbidden:', 'Forbidden ('],
    },
    { match: '[WARNING <HTTPProxy|HTTPProxyCIDR>]: connection to {target} uses proxy {proxy}', confidence: 'possible' },
    // Go reports a proxy's refusal of CONNECT as the bare text of its status.
    {
      match: '/v2/: <Forbidden|Access denied|Service Unavailable|Bad Gateway|Gateway Timeout|Not Found|Bad Request>',
      with: ['<Get|Head> https://'],
    },
  ],
  details: [
    'proxyconnect tcp: dial tcp {proxy}: <connect|i/o>',
    'proxyconnect tcp: dial tcp: lookup {proxy}< on|:>',
    '<Get|Head|Post> https://{target}/<api|v2|version|healthz|cacerts>',
  ],
  beats: [
    'dns/host-not-found',
    'dns/cluster-dns-unreachable',
    'image/registry-unreachable',
    'image/unauthorized',
    'tls/protocol-mismatch',
    'network/service-ip-unreachable',
    'network/kubelet-unreachable',
  ],
  explains: {
    node: [
      'image/pull-failed',
      'api/server-unreachable',
      'node/not-registered',
      'node/kubelet-not-running',
      'runtime/sandbox-create-failed',
      'distro/server-unreachable',
      'distro/service-failed',
      'workload/crash-loop',
      'image/registry-unreachable',
      'runtime/sandbox-image-unavailable',
    ],
    cluster: ['rancher/cluster-agent-disconnected', 'rancher/agent-cannot-reach-server'],
  },
  title: {
    en: 'An HTTP proxy[[ ({proxy})]] is in the way[[ to {target}]]',
    zh: '[[访问 {target} 的]]请求被 HTTP 代理[[（{proxy}）]]挡住了',
  },
  explanation: [
    {
      en: "HTTP_PROXY or HTTPS_PROXY sends this request to a proxy that cannot be reached or refuses it. Traffic within the cluster must bypass the proxy. For outside traffic, the proxy's address or login is wrong; its URL normally begins with http://, even in HTTPS_PROXY.",
      zh: 'HTTP_PROXY 或 HTTPS_PROXY 把请求发给了代理，而代理连不上或拒绝转发。集群内部的流量必须绕过代理；如果访问的是外部地址，则是代理的地址或账号不对。即使是 HTTPS_PROXY，其值通常也应以 http:// 开头。',
    },
  ],
  check: [
    {
      where: 'client',
      why: {
        en: "Shows where a proxy is set, with any password hidden. Services do not share your shell's settings.",
        zh: '查看哪些地方设置了代理（密码已隐去）。系统服务不会继承 shell 的设置。',
      },
      run: "printenv | grep -i _proxy= | sed 's,//.*@,//,'\ngrep -rsi _proxy= /etc/environment /etc/default /etc/sysconfig /etc/systemd/system | sed 's,//.*@,//,'",
    },
  ],
  fix: [
    {
      where: 'client',
      why: {
        en: "Correct or remove the proxy there. Add localhost, 127.0.0.1, the nodes' network, the pod and service ranges, .svc, .cluster.local and your own registry to NO_PROXY, then restart the service. kubeadm also copies the variables into the static pod manifests.",
        zh: '在对应位置改正或去掉代理。把 localhost、127.0.0.1、节点网段、Pod 和 Service 网段、.svc、.cluster.local 以及内部镜像仓库加入 NO_PROXY，然后重启服务。kubeadm 还会把这些变量写进静态 Pod 清单，也要一并修改。',
      },
    },
  ],
  references: [
    'https://github.com/golang/go/blob/master/src/net/http/transport.go',
    'https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/preflight/checks.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input: 'Unable to connect to the server: proxyconnect tcp: dial tcp 10.0.0.5:3128: connect: connection refused',
      facts: { proxy: '10.0.0.5:3128' },
      command: '_proxy=',
    },
    {
      input:
        'Warning Failed 1m kubelet Failed to pull image "cart:2": failed to do request: Head "https://registry.example.com/v2/cart/manifests/2": proxyconnect tcp: dial tcp: lookup proxy.example.com: no such host',
      facts: { proxy: 'proxy.example.com', target: 'registry.example.com' },
    },
    { input: 'Error response from daemon: Get "https://registry.example.com/v2/": Forbidden' },
  ],
  ignore: ['      HTTPS_PROXY:  http://proxy.example.com:3128'],
};
