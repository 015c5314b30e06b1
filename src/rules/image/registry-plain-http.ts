import { defineRule, type Examples } from '../rule.js';
import { IMAGE_DETAILS, PULLING } from './pull-failed.js';

export default defineRule({
  id: 'image/registry-plain-http',
  kind: 'cause',
  details: IMAGE_DETAILS,
  likelyCauses: ['node/disk-full'],
  messages: [
    {
      match: PULLING,
      with: [
        'server gave HTTP response',
        'first record does not look like a TLS handshake',
        'tls: oversized record received',
      ],
      without: ['proxyconnect'],
    },
    { match: 'server gave HTTP response to HTTPS client', with: ['/v2/', '/v1/_ping'] },
  ],
  beats: ['tls/protocol-mismatch'],
  explains: { pod: ['effect/image-unavailable'], node: ['effect/registry-unusable'] },
  title: {
    en: 'The registry[[ {registry}]] speaks plain HTTP, and the runtime expects HTTPS',
    zh: '镜像仓库[[ {registry} ]]使用 HTTP，而运行时按 HTTPS 访问',
  },
  explanation: [
    {
      en: "Runtimes use HTTPS unless told otherwise for that exact host and port. Docker's insecure-registries has no effect on containerd, and skipping certificate checks still means HTTPS.",
      zh: '除非针对该地址和端口单独配置，运行时一律使用 HTTPS。Docker 的 insecure-registries 对 containerd 无效；跳过证书校验也仍然是走 HTTPS。',
    },
  ],
  check: [
    {
      where: 'node',
      why: { en: '200 or 401 confirms plain HTTP.', zh: '返回 200 或 401 即可确认它用的是 HTTP。' },
      run: "curl -sS -m 10 -o /dev/null -w '%{http_code}\\n' http://{registry}/v2/",
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Best, give the registry TLS. On a trusted network, add [host."http://{registry|REGISTRY}"] to /etc/containerd/certs.d/{registry|REGISTRY}/hosts.toml on every node, set config_path to /etc/containerd/certs.d, and restart, one node at a time. With Docker, list it in insecure-registries.',
        zh: '最好为镜像仓库启用 TLS。在可信网络中，也可以在每个节点的 /etc/containerd/certs.d/{registry|仓库地址}/hosts.toml 中加入 [host."http://{registry|仓库地址}"]，把 config_path 设为 /etc/containerd/certs.d 后逐台重启。使用 Docker 时则加入 insecure-registries。',
      },
      run: '{@restartRuntime}',
      only: ['kubeadm', 'rke1'],
    },
    {
      where: 'node',
      why: {
        en: 'Best, give the registry TLS. On a trusted network, give it the endpoint http://{registry|REGISTRY} under mirrors in registries.yaml on every node, and restart, one node at a time.',
        zh: '最好为镜像仓库启用 TLS。在可信网络中，也可以在每个节点 registries.yaml 的 mirrors 下，把它的 endpoint 写成 http://{registry|仓库地址}，然后逐台重启。',
      },
      run: '{@restartRuntime}',
      only: ['rke2', 'k3s', 'rancher-docker'],
    },
  ],
  references: [
    'https://github.com/golang/go/blob/master/src/net/http/client.go',
    'https://github.com/rancher/rke2-docs/blob/main/docs/install/private_registry.md',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Warning Failed 1m kubelet Failed to pull image "10.0.0.8:5000/cart:2": failed to do request: Head "https://10.0.0.8:5000/v2/cart/manifests/2": http: server gave HTTP response to HTTPS client',
      facts: { registry: '10.0.0.8:5000', image: '10.0.0.8:5000/cart:2' },
      command: 'http://10.0.0.8:5000/v2/',
    },
    { input: 'Get https://registry.example.com:5000/v2/: http: server gave HTTP response to HTTPS client' },
  ],
  ignore: ['Unable to connect to the server: http: server gave HTTP response to HTTPS client'],
};
