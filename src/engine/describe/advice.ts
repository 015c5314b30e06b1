import { DISTROS, type Distro } from '../../model/distro.js';
import type { Facts, NextStep, Where } from '../../model/report/report.js';
import type { Advice, Rule, Text } from '../../rules/rule.js';
import { fillCommand, fillText, holds } from '../../rules/template.js';
import { withTools } from '../../rules/toolbox.js';
import type { Language } from '../../text/language.js';

export interface Audience {
  language: Language;
  distro: Distro | undefined;
  /** The distribution of a machine that Rancher provisions, which Rancher's own says nothing about. */
  machineDistro: Distro | undefined;
}

export const PLACES: Record<Where, Text> = {
  cluster: { en: 'any machine with kubectl for this cluster', zh: '能用 kubectl 访问该集群的机器' },
  node: { en: '[[node {node}]]', zh: '[[节点 {node}]]' },
  server: { en: 'a control-plane node', zh: '控制平面节点' },
  client: { en: 'the machine that printed the error', zh: '出现该报错的机器' },
  rancher: {
    en: "any machine with kubectl for Rancher's own (local) cluster",
    zh: '能用 kubectl 访问 Rancher local 集群的机器',
  },
  downstream: { en: 'a control-plane node of the downstream cluster', zh: '下游集群的控制平面节点' },
  machine: { en: 'the machine that Rancher is provisioning', zh: 'Rancher 正在部署的那台主机' },
  registry: { en: 'a machine that can reach the registry', zh: '能访问镜像仓库的机器' },
};
const ANY_NODE: Text = { en: 'the affected node', zh: '出问题的节点' };
const RANCHER_HOST: Text = { en: "the Docker host of Rancher's container", zh: '运行 Rancher 容器的宿主机' };

/** Which runtime `{@restartRuntime}` restarts is known only here, and of them only Docker takes its containers along. */
const RESTARTS_DOCKER = /systemctl (?:try-)?restart '?docker/;
const DOCKER_RESTART: Text = {
  en: " Restarting Docker stops all the node's containers, unless live-restore is on, so do one node at a time.",
  zh: '除非开启了 live-restore，重启 Docker 会停止该节点上的全部容器，请逐个节点操作。',
};

/** Offered when nothing tells the distribution. The others leave traces that are hard to miss. */
const USUAL_DISTROS: readonly Distro[] = ['kubeadm', 'rke2', 'k3s'];
const PROVISIONED_DISTROS: readonly Distro[] = ['rke2', 'k3s'];

const WORKLOADS = ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'Job', 'CronJob'];

export function say(texts: readonly Text[], facts: Facts, language: Language): string[] {
  return texts.filter(({ when }) => holds(when, facts)).map((text) => fillText(text[language], facts));
}

function commandFor(step: Advice, distro: Distro): string | undefined {
  const template = typeof step.run === 'string' ? step.run : (step.run?.[distro] ?? step.run?.other);
  const command = template && withTools(template, distro);
  // Rancher's container has its own kubectl, and its cluster is reached nowhere else.
  const isInside = distro === 'rancher-docker' && step.where === 'rancher';
  return isInside ? command?.replace(/^kubectl /gm, 'docker exec {rancherContainer} kubectl ') : command;
}

function candidatesFor(step: Advice, known: Distro | undefined, isDownstream: boolean): readonly Distro[] {
  if (known) return !step.only || step.only.includes(known) ? [known] : [];
  const usual = step.where === 'machine' ? PROVISIONED_DISTROS : USUAL_DISTROS;
  const named =
    typeof step.run === 'object' ? DISTROS.filter((distro) => Object.hasOwn(step.run as object, distro)) : [];
  const offered = step.only ?? usual;
  // Rancher runs either on a cluster or in Docker, and a downstream cluster never in Docker.
  const withDocker = !isDownstream && step.where === 'rancher' && named.includes('rancher-docker');
  const fitting = offered.some((distro) => step.run === undefined || commandFor(step, distro)) ? offered : named;
  return withDocker ? [...new Set([...fitting, 'rancher-docker' as const])] : fitting;
}

function alternativesOf(step: Advice, changes: boolean, facts: Facts, audience: Audience): NextStep[] {
  const { language } = audience;
  const isDownstream = step.where === 'machine' || step.where === 'downstream';
  const known = isDownstream ? audience.machineDistro : audience.distro;
  const candidates = candidatesFor(step, known, isDownstream);
  const byCommand = new Map<string | undefined, Distro[]>();
  for (const distro of candidates) {
    const command = commandFor(step, distro);
    if (command || step.run === undefined) byCommand.set(command, [...(byCommand.get(command) ?? []), distro]);
  }
  const onRancherHost = known === 'rancher-docker' && ['node', 'server', 'rancher'].includes(step.where);
  const where = fillText((onRancherHost ? RANCHER_HOST : PLACES[step.where])[language], facts) || ANY_NODE[language];
  const said = fillText(step.why[language], facts);
  const restartsDocker = [...byCommand.keys()].some((command = '') =>
    RESTARTS_DOCKER.test(fillCommand(command, facts).run),
  );
  const why = restartsDocker ? said + DOCKER_RESTART[language] : said;
  return [...byCommand].map(([command, distros]) => {
    const isUniversal = !step.only && byCommand.size === 1 && distros.length >= (step.where === 'machine' ? 2 : 3);
    const filled = command === undefined ? undefined : fillCommand(command, facts);
    return {
      where,
      on: step.where,
      why,
      ...(filled && { run: filled.run }),
      changes,
      ...(!known && !isUniversal && { distros }),
      ...(filled?.placeholders.length && { placeholders: filled.placeholders }),
    };
  });
}

/** Comes before the first command that needs a pod whose name the evidence does not give. */
function findPod({ kind = '', name, namespace }: Facts): Advice {
  const scope = namespace ? '-n {namespace}' : '-A';
  if (name && WORKLOADS.includes(kind)) {
    const why = {
      en: 'List the pods of {kind} {name}, and use one that fails as POD.',
      zh: '列出 {kind} {name} 的 Pod，用其中异常的一个替换 POD。',
    };
    return { where: 'cluster', why, run: `kubectl get pods ${scope} -o wide | grep -F {name}-` };
  }
  const why = {
    en: 'The evidence does not name the pod. Find it here, and use its name as POD.',
    zh: '现有信息里没有 Pod 名称。先在这里找到它，再用它的名称替换 POD。',
  };
  return { where: 'cluster', why, run: `kubectl get pods ${scope} -o wide` };
}

/** The rule's steps that apply, checks first, with their commands filled in. */
export function nextSteps(rule: Rule, facts: Facts, audience: Audience): NextStep[] {
  const expand = (steps: readonly Advice[], changes: boolean): NextStep[] =>
    steps.filter(({ when }) => holds(when, facts)).flatMap((step) => alternativesOf(step, changes, facts, audience));
  const checks = expand(rule.check, false);
  const fixes = expand(rule.fix ?? [], true);
  const needsPod = [...checks, ...fixes].findIndex(({ placeholders }) => placeholders?.includes('POD'));
  if (needsPod >= 0) checks.splice(needsPod, 0, ...expand([findPod(facts)], false));
  return [...checks, ...fixes];
}
