import { danglingReferences } from '../../model/checks/dangling.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'workload/reference-dangling',
  kind: 'risk',
  messages: [
    {
      match: 'Unable to retrieve some image pull secrets ({missing})',
      facts: { missingKind: 'Secret', field: 'imagePullSecrets' },
      weak: true,
    },
  ],
  inspect: danglingReferences,
  identity: ['missingKind', 'missing'],
  title: {
    en: '{name|A workload} refers to {missingKind|an object}[[ {missing}]], which is not there',
    zh: '[[{name} ]]引用了不存在的对象[[：{missingKind} {missing}]]',
  },
  explanation: [
    {
      en: 'Without this pull secret, a private image starts only on nodes that already have it, or that have a login of their own.',
      zh: '缺少这个拉取密钥时，私有镜像只能在已有该镜像、或自己配置了仓库凭据的节点上启动。',
      when: 'field=imagePullSecrets',
    },
    {
      en: "Without its headless Service, a StatefulSet's pods have no DNS names by which to find each other.",
      zh: '没有对应的 Headless Service，StatefulSet 的各个 Pod 就没有 DNS 名称，无法互相发现。',
      when: 'field=serviceName',
    },
    {
      en: 'The claim of the next new replica will get no volume.',
      zh: '下一个新副本的 PVC 将分配不到存储卷。',
      when: 'field=volumeClaimTemplates',
    },
    { en: 'The autoscaler has nothing to scale.', zh: '这个 HPA 没有可以伸缩的对象。', when: 'field=scaleTargetRef' },
    {
      en: 'No pod has these labels, so the name of this headless Service does not resolve.',
      zh: '没有 Pod 带这些标签，所以这个 Headless Service 的域名无法解析。',
      when: 'field=selector',
    },
    {
      en: "The webhook's Service is gone or has no ready pod. Its failure policy is Ignore, so requests pass without being checked or changed by it.",
      zh: '这个 webhook 的 Service 已不存在或没有就绪的 Pod。它的失败策略是 Ignore，所以请求会不经它校验或修改直接通过。',
      when: 'field=webhooks',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: 'Look for it under a similar name, or in another namespace.',
        zh: '看看是否有名字相近的，或者建在了别的命名空间。',
      },
      run: 'kubectl get {missingKind} -A',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Create it, or correct or remove the reference[[ in {field}]].',
        zh: '创建它，或者修正、删除[[ {field} 里的]]这处引用。',
      },
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go',
    'https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#limitations',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Warning  FailedToRetrieveImagePullSecret  40s (x4 over 2m)  kubelet  Unable to retrieve some image pull secrets (shop-registry); attempting to pull the image may not succeed.',
      facts: { missing: 'shop-registry' },
      command: 'kubectl get Secret -A',
    },
  ],
  ignore: ['Image pull secrets:  shop-registry'],
};
