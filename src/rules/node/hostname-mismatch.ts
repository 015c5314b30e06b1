import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'node/hostname-mismatch',
  kind: 'cause',
  messages: [
    'node {registered} is not allowed to modify node {node}',
    'can only access <node lease|CSINode> with the same name as the requesting node',
    'node {registered} cannot read {node}, only its own Node object',
    'can only create pods with spec.nodeName set to itself',
    { match: 'a Node with name {node} and status Ready already exists in the cluster', facts: { duplicate: 'yes' } },
    'nodeRegistration.name: Invalid value',
    'Node {node} is invalid: metadata.<name|labels>',
    {
      match: 'name: Invalid value: {node}: a <lowercase RFC 1123|DNS-1123> subdomain',
      near: ['kubeadm', '[preflight]', '[init]'],
    },
  ],
  details: ['User system:node:{registered} cannot'],
  beats: ['api/rbac-forbidden', 'api/manifest-invalid'],
  subjects: ['Node'],
  explains: {
    node: [
      'node/not-registered',
      'node/not-ready',
      'node/kubelet-not-running',
      'api/rbac-forbidden',
      'node/upgrade-rolled-back',
    ],
  },
  title: {
    en: "The node's name[[ {node}]] does not fit its identity[[ ({registered})]]",
    zh: '节点名[[ {node} ]]与其身份[[ {registered} ]]不符或不合法',
  },
  explanation: [
    {
      en: 'The kubelet takes its name from the host name, and its certificate allows only the name that it joined with[[, {registered}]]. It is locked out when the host is renamed, by hand, DHCP or cloud-init, or is a clone of another node. A name may hold only lower-case letters, digits, hyphens and dots.',
      zh: 'kubelet 以主机名作为节点名，而它的证书只对加入集群时的名字[[ {registered} ]]有效。主机被改名（手动、DHCP 或 cloud-init），或是从其他节点克隆而来，就会被拒绝。节点名只能包含小写字母、数字、连字符和点。',
      when: '!duplicate',
    },
    {
      en: 'A working node already has this name, most often because both machines come from one image.',
      zh: '集群里已有同名且正常的节点，最常见的原因是两台机器出自同一个镜像。',
      when: 'duplicate',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: "Compare the host name with the name in the kubelet's certificate.",
        zh: '对比主机名和 kubelet 证书里的名字。',
      },
      run: {
        rke2: 'hostname\nopenssl x509 -noout -subject -enddate -in /var/lib/rancher/{@distro}/agent/client-kubelet.crt',
        k3s: 'hostname\nopenssl x509 -noout -subject -enddate -in /var/lib/rancher/{@distro}/agent/client-kubelet.crt',
        other: 'hostname\nopenssl x509 -noout -subject -enddate -in /var/lib/kubelet/pki/kubelet-client-current.pem',
      },
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'If the host was renamed, give it its old name back and restart the kubelet. A new machine or a clone needs a valid name of its own, and must then join as a new node.',
        zh: '如果主机被改过名，改回原名并重启 kubelet。新机器或克隆机需要一个合法且唯一的名字，再作为新节点加入。',
      },
      run: 'hostnamectl set-hostname {NODE_NAME}',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/noderestriction/admission.go',
    'https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/auth/authorizer/node/node_authorizer.go',
    'https://github.com/kubernetes/kubernetes/blob/master/cmd/kubeadm/app/cmd/phases/join/kubelet.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'E0302 08:15:11.204518 912 kubelet_node_status.go:92] "Unable to register node with API server" err="nodes \\"edge-3\\" is forbidden: node \\"edge-old\\" is not allowed to modify node \\"edge-3\\""',
      facts: { registered: 'edge-old' },
      subjects: ['Node edge-3'],
      command: 'openssl x509 -noout -subject',
    },
  ],
  ignore: ['[WARNING Hostname]: hostname "edge-3" could not be reached'],
};
