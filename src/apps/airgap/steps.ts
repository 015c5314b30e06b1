import { copySteps, type Step } from './handover.js';
import type { Plan } from './plan.js';
import { baseOf } from './registry-address.js';
import { AUTH_SECRET, defaultRegistryOf, distroOf, mirroredHosts, type RegistryUse, rewriteOf } from './settings.js';

export const PLAN_STEM = 'images';

const step = (en: string, zh: string, run?: string): Step => ({ why: { en, zh }, ...(run && { run }) });

function checkStep({ architecture }: Plan, use: RegistryUse | undefined): Step {
  const registry = use ? `${use.address.isPlain ? 'http://' : ''}${baseOf(use.address)}` : 'REGISTRY';
  const authority = use?.authority ? ' --ca-file registry-ca.pem' : '';
  return step(
    'See that none is missing.',
    '确认没有遗漏。',
    `kubevet airgap check --registry ${registry} --images ${PLAN_STEM}.txt --arch ${architecture}${authority}`,
  );
}

function nodeStep(plan: Plan, use: RegistryUse | undefined): Step {
  const folder = `/etc/rancher/${distroOf(plan)}`;
  const files = use?.authority ? 'registries.yaml registry-ca.pem' : 'registries.yaml';
  const [nodes, nodesZh] = plan.rancher
    ? ["each node of Rancher's own cluster", '运行 Rancher 的集群（local）的每个节点']
    : ['each node', '每个节点'];
  const [fill, fillZh] = use?.username
    ? [' Replace PASSWORD in it first.', '请先把其中的 PASSWORD 换成实际密码。']
    : ['', ''];
  return step(
    `On ${nodes}, put registries.yaml in place before the service starts, or restart it after, one node at a time. If the node has such a file, merge the two.${fill}`,
    `在${nodesZh}上放好 registries.yaml，之后再启动服务；已在运行的请逐台重启。节点上已有该文件时，请手工合并。${fillZh}`,
    `mkdir -p ${folder} && cp -i ${files} ${folder}/`,
  );
}

function registryTabSteps(plan: Plan, use: RegistryUse | undefined): Step[] {
  const host = use ? defaultRegistryOf(use.address) : 'REGISTRY';
  const hosts = use ? mirroredHosts(plan, use.address).join(', ') : 'docker.io';
  const endpoint = use?.address.origin ?? 'https://REGISTRY';
  const [from, to] = use?.address.prefix ? rewriteOf(use.address) : [];
  return [
    host
      ? step(
          `On the Registries tab, enable the cluster scoped container registry, and enter ${host}.`,
          `在“镜像仓库”（Registries）页签，启用集群级别的容器镜像仓库，并填入 ${host}。`,
        )
      : step(
          'On the Registries tab, leave the container registry off, and keep the global setting system-default-registry empty: RKE2 takes no path there.',
          '在“镜像仓库”（Registries）页签，不要启用容器镜像仓库，全局设置 system-default-registry 也保持为空：RKE2 不接受带路径的值。',
        ),
    step(
      `Under its advanced options, add a mirror for ${hosts} with the endpoint ${endpoint}${to ? `, rewriting ${from} to ${to}` : ''}${use?.authority ? ", and the registry's CA bundle" : ''}${use?.username ? `, and choose the secret ${AUTH_SECRET} for ${use.address.host}` : ''}. cluster-settings.yaml has the same, to merge in with Edit as YAML.`,
      `展开该页签的高级选项，为 ${hosts} 添加 Mirror，端点为 ${endpoint}${to ? `，并把 ${from} 重写为 ${to}` : ''}${use?.authority ? '，填入镜像仓库的 CA 证书' : ''}${use?.username ? `，为 ${use.address.host} 选择密文 ${AUTH_SECRET}` : ''}。cluster-settings.yaml 是同样的配置，也可以通过“以 YAML 文件编辑”合并进去。`,
    ),
  ];
}

function rancherSteps(plan: Plan, use: RegistryUse | undefined): Step[] {
  const version = plan.rke2 ?? plan.k3s;
  const cni = plan.rke2 && (plan.cni.join() || 'none');
  const host = use ? defaultRegistryOf(use.address) : 'REGISTRY';
  const secret = step(
    "On Rancher's own cluster, store the login that new nodes will pull with. Replace USER and PASSWORD.",
    '在 local 集群上保存新节点拉取镜像所用的账号。请替换 USER 和 PASSWORD。',
    `kubectl -n fleet-default create secret generic ${AUTH_SECRET} --type kubernetes.io/basic-auth --from-literal username=USER --from-literal password=PASSWORD`,
  );
  return [
    step(
      `Install Rancher from its chart, which you fetch outside, with rancher-values.yaml and values of your own.${host ? ` If it already runs, set system-default-registry to ${host} under Global Settings.` : ''}`,
      `在外网下载 Rancher 的 Chart，安装时带上 rancher-values.yaml 和你自己的参数。${host ? `如果 Rancher 已在运行，则在“全局设置”中把 system-default-registry 设为 ${host}。` : ''}`,
      `helm install rancher ./rancher-${plan.rancher?.slice(1)}.tgz -n cattle-system --create-namespace -f rancher-values.yaml --set hostname=RANCHER_HOST`,
    ),
    step(
      'Under Global Settings, set refresh-interval-minutes in rke-metadata-config to 0, so that Rancher keeps to the Kubernetes versions that it came with.',
      '在“全局设置”中，把 rke-metadata-config 的 refresh-interval-minutes 设为 0，让 Rancher 只使用内置的 Kubernetes 版本信息。',
    ),
    ...(use?.username ? [secret] : []),
    step(
      `Under Cluster Management, choose Create, then Custom. Choose Kubernetes ${version}${cni ? ` and the container network ${cni}` : ''}: any other needs other images.`,
      `在“集群管理”中点击“创建”，选择“自定义”。Kubernetes 版本选 ${version}${cni ? `，容器网络选 ${cni}` : ''}；选别的就需要另外的镜像。`,
    ),
    ...registryTabSteps(plan, use),
    step(
      'Create the cluster, and run its registration command on each machine. Nothing starts until the roles etcd, control plane and worker each have one. If a machine stalls, run this on it.',
      '创建集群，然后在每台主机上执行注册命令。etcd、Control Plane、Worker 三种角色都有节点后才会开始部署。如果某台主机卡住，在上面运行：',
      'journalctl -u rancher-system-agent --no-pager | kubevet',
    ),
  ];
}

/** From an empty registry to a cluster, without internet access. */
export const stepsOf = (plan: Plan, use: RegistryUse | undefined): Step[] => [
  ...copySteps(plan.images, PLAN_STEM, use?.address),
  checkStep(plan, use),
  nodeStep(plan, use),
  ...(plan.rancher ? rancherSteps(plan, use) : []),
];
