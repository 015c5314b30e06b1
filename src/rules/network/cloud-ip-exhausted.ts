import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'network/cloud-ip-exhausted',
  kind: 'cause',
  messages: [
    {
      match:
        '<failed to assign an IP address to container|no available IP/Prefix addresses|InsufficientFreeAddressesInSubnet|InsufficientCidrBlocks|PrivateIpAddressLimitExceeded>',
      facts: { cloud: 'AWS' },
    },
    {
      match:
        '<SubnetIsFull|not enough IPs available|Failed to allocate address: No available addresses|Failed to allocate pool: No available address>',
      facts: { cloud: 'Azure' },
    },
    { match: 'IP_SPACE_EXHAUSTED', facts: { cloud: 'Google Cloud' } },
    { match: 'InvalidVSwitchId.IpNotEnough', facts: { cloud: 'Alibaba Cloud' } },
  ],
  settles: true,
  explains: {
    pod: ['workload/rollout-stalled', 'workload/pod-stuck-creating'],
    node: ['runtime/sandbox-create-failed', 'runtime/sandbox-changed'],
  },
  title: {
    en: 'The cloud network[[ ({cloud})]] has no address for the pod',
    zh: '云网络[[（{cloud}）]]无法为 Pod 分配 IP',
  },
  explanation: [
    {
      en: "Pods here take their addresses from the cloud's subnet. Either that is full, or the node has as many addresses as its machine type allows. A few such errors while a node attaches another interface are normal.",
      zh: '这里的 Pod 直接使用云上子网的地址。要么子网已用完，要么节点的 IP 数达到了实例规格的上限。节点挂载新网卡期间短暂报错是正常的。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: "Count the node's pods, and compare with its machine type's limit and with the subnet's free addresses in the cloud console.",
        zh: '统计该节点的 Pod 数，与实例规格的上限、云控制台里子网的剩余地址数对比。',
      },
      run: 'kubectl get pods -A -o wide --field-selector spec.nodeName={node}',
    },
    {
      where: 'node',
      why: {
        en: "The plugin's log names the limit, or a missing IAM permission.",
        zh: '插件日志会写明触及了哪项限制，或缺少哪项 IAM 权限。',
      },
      run: 'grep -i error /var/log/aws-routed-eni/ipamd.log | tail',
      when: 'cloud=AWS',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: "If the subnet is full, add a larger one for pods or for a new node group. If the node is, add nodes and keep maxPods within the machine type's limit.",
        zh: '子网已满，就为 Pod 或新的节点组添加更大的子网；节点已满，就增加节点，并让 maxPods 不超过实例规格的上限。',
      },
    },
  ],
  references: [
    'https://github.com/aws/amazon-vpc-cni-k8s/blob/master/cmd/routed-eni-cni-plugin/cni.go',
    'https://github.com/aws/amazon-vpc-cni-k8s/blob/master/pkg/ipamd/ipamd.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Warning FailedCreatePodSandBox 2m (x9 over 6m) kubelet Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "9f1c": plugin type="aws-cni" name="aws-cni" failed (add): add cmd: failed to assign an IP address to container',
      facts: { cloud: 'AWS' },
      command: 'ipamd.log',
    },
  ],
  ignore: ['{"level":"info","msg":"Assigned IP address 10.0.3.7 to container"}'],
};
