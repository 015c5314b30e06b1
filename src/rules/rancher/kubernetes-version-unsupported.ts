import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'rancher/kubernetes-version-unsupported',
  kind: 'cause',
  messages: [
    {
      match: 'chart requires kubeVersion: {required:text} which is incompatible',
      near: ['rancher', 'cattle', 'kubeVersion: 1.{_:int}.0-0 which'],
      beats: ['api/version-skew'],
    },
    {
      match: 'which is incompatible with Kubernetes {version}',
      near: ['rancher', 'cattle', 'kubeVersion: 1.{_:int}.0-0 which'],
      beats: ['api/version-skew'],
    },
    'is an unsupported Kubernetes version',
  ],
  details: ['incompatible with Kubernetes {version}', '{version} is an unsupported'],
  title: {
    en: 'This Rancher does not support Kubernetes {version|of this version}',
    zh: '当前 Rancher 不支持这个 Kubernetes 版本[[（{version}）]]',
  },
  explanation: [
    {
      en: "Each Rancher release, and each of its charts, works with a narrow range of Kubernetes versions, and {version|this cluster's} lies outside it. Often K3s or RKE2 was installed at its newest version, which Rancher supports only some months later.",
      zh: '每个 Rancher 版本及其 chart 只支持有限的几个 Kubernetes 版本，该集群的版本[[ {version} ]]不在其中。常见原因是 K3s 或 RKE2 装了最新版，而 Rancher 要过几个月才会支持。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: "Compare the cluster's version with what the chart allows.", zh: '对比集群版本和 chart 允许的范围。' },
      run: "kubectl version\nhelm show chart {RANCHER_CHART} | grep -E '^(version|kubeVersion)'",
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Choose a Rancher release that supports this version. For a new, empty cluster, reinstalling it with a supported INSTALL_K3S_VERSION or INSTALL_RKE2_VERSION also works. Everything in it is then lost.',
        zh: '换用支持该版本的 Rancher。如果集群是新建的、还没有数据，也可以用 INSTALL_K3S_VERSION 或 INSTALL_RKE2_VERSION 指定受支持的版本重装。重装后其中的全部内容都会丢失。',
      },
    },
  ],
  avoid: [
    {
      en: 'Do not edit kubeVersion out of the chart, and do not downgrade a cluster that holds data.',
      zh: '不要删改 chart 里的 kubeVersion，也不要给已有数据的集群降级。',
    },
  ],
  references: [
    'https://github.com/rancher/rancher/blob/main/chart/Chart.yaml',
    'https://github.com/helm/helm/blob/main/pkg/action/action.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Error: INSTALLATION FAILED: chart requires kubeVersion: < 1.29.0-0 which is incompatible with Kubernetes v1.30.4+k3s1',
      facts: { version: 'v1.30.4+k3s1' },
      command: 'helm show chart',
    },
  ],
  ignore: ['Error: chart requires kubeVersion: >=1.25.0-0 which is incompatible with Kubernetes v1.22.4'],
};
