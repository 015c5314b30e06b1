import { present } from '../../model/lookup.js';
import type { KubeObject } from '../../model/objects/object-types.js';
import { cleanupProgress, cleanupsIn, isRanchersJob, type Job } from '../../model/rancher/cleanup.js';
import { AGENT, CATTLE_SYSTEM } from '../../model/rancher/downstream.js';
import type { State } from '../../model/state.js';
import type { Reason } from '../../text/input-error.js';
import { labelOf, readLists, refOf } from '../objects.js';
import type { Obstacle } from '../obstacle.js';
import type { ConditionKind } from './kind.js';

export interface RancherGone {
  is: 'rancher-gone';
}

const LISTS = [
  { kind: 'Namespace' },
  { kind: 'Node', isMetadataOnly: true },
  { kind: 'APIService' },
  { kind: 'Job', namespace: 'default' },
  ...['Service', 'Deployment', 'Pod'].map((kind) => ({ kind, namespace: CATTLE_SYSTEM })),
];

/**
 * The Service is Rancher's own test (pkg/agent/clean/cluster.go). It goes early when cattle-system is deleted, and old
 * Docker installs have none, so there are more. Management CRDs prove nothing: the agent creates them downstream.
 */
const MANAGEMENT_SIGNS: [kind: string, namespace: string | undefined, name: string][] = [
  ['Service', CATTLE_SYSTEM, 'rancher'],
  ['Deployment', CATTLE_SYSTEM, 'rancher'],
  ['Node', undefined, 'local-node'],
  // Made by pkg/data/management, which an agent does not run.
  ['Namespace', undefined, 'cattle-global-data'],
  ['APIService', undefined, 'v1.ext.cattle.io'],
];

const isAgent = ({ metadata: { namespace, name } }: KubeObject): boolean =>
  namespace === CATTLE_SYSTEM && name.startsWith(AGENT);

/** Says which of the lists could not be read, if any. */
export function unlisted(lists: readonly { kind: string; namespace?: string }[], state: State): Reason | undefined {
  const kinds = lists.flatMap(({ kind, namespace }) => (state.isListed(kind, namespace) ? [] : kind)).join(', ');
  if (!kinds) return undefined;
  return {
    en: `Rancher is not known to have left this cluster, since these could not be listed: ${kinds}.`,
    zh: `无法列出 ${kinds}，因此不能确定 Rancher 已经离开本集群。`,
  };
}

/** Why this cluster cannot be taken for a downstream one, if it cannot. */
export function managementRemains(state: State): Obstacle | undefined {
  const [sign] = MANAGEMENT_SIGNS.flatMap((where) => present(state.find(...where)) ?? []);
  if (sign)
    return {
      reason: {
        en: `This is Rancher's own management cluster: it has ${labelOf(refOf(sign))}. Removing Rancher's objects here could damage every cluster that it manages.`,
        zh: `这是 Rancher 自己的管理集群（存在 ${labelOf(refOf(sign))}）。在这里移除 Rancher 的对象可能损坏它管理的所有集群。`,
      },
      wayOut: {
        en: 'Get Rancher running again, or restore it from its backup; it then finishes its own deletions.',
        zh: '请让 Rancher 恢复运行，或从备份还原；之后它会自行完成删除。',
      },
      run: `kubevet cluster -n ${CATTLE_SYSTEM}`,
    };
  const reason = unlisted(LISTS, state);
  return (
    reason && {
      reason,
      wayOut: { en: "Run this with an administrator's kubeconfig.", zh: '请使用管理员的 kubeconfig 运行。' },
    }
  );
}

export const notEnded = ({ metadata: { name } }: Job): Reason => ({
  en: `Rancher's own clean-up, Job default/${name}, has not ended.`,
  zh: `Rancher 自己的清理任务 Job default/${name} 还没有结束。`,
});

const UNLABELLED: Reason = {
  en: "It lacks Rancher's label, so kubevet leaves it alone. If it is Rancher's, delete it, and run kubevet fix again.",
  zh: '它没有 Rancher 的标签，因此 kubevet 不会删除它。如果确认它属于 Rancher，请删除后再运行 kubevet fix。',
};

const OVERDUE: Reason = {
  en: 'It is taking long but shows no error, so it may still be at work. Look at it. If it is getting nowhere, delete it, and run kubevet fix again.',
  zh: '它耗时较长，但没有报错，可能仍在工作。请先查看；如果确实没有进展，请删除它，再运行 kubevet fix。',
};

/** A clean-up that is not worth waiting for, and that kubevet may not delete. */
export function cleanupLeftToUser(state: State): Obstacle | undefined {
  const job = cleanupsIn(state).find((one) => {
    const progress = cleanupProgress(one, state);
    return progress === 'overdue' || (progress !== 'working' && !isRanchersJob(one));
  });
  return (
    job && {
      reason: notEnded(job),
      wayOut: isRanchersJob(job) ? OVERDUE : UNLABELLED,
      run: 'kubectl -n default get jobs,pods',
    }
  );
}

/** Why what Rancher put in this cluster may not be removed yet, or ever. Its clean-up Job has a repair, which goes first. */
export function rancherRemains(state: State): Obstacle | undefined {
  const refusal = managementRemains(state) ?? cleanupLeftToUser(state);
  if (refusal) return refusal;
  const agent = [...state.all('Deployment'), ...state.all('Pod')].find(isAgent);
  const home = present(state.find('Namespace', undefined, CATTLE_SYSTEM));
  if (!agent && (!home || home.metadata.deletionTimestamp)) return undefined;
  return {
    reason: agent
      ? {
          en: `Rancher's agent is still here (${labelOf(refOf(agent))}), so Rancher may still manage this cluster.`,
          zh: `Rancher 的 agent 仍然存在（${labelOf(refOf(agent))}），本集群可能仍由 Rancher 管理。`,
        }
      : {
          en: `${CATTLE_SYSTEM} is not being deleted, so Rancher may still manage this cluster.`,
          zh: `${CATTLE_SYSTEM} 并未被删除，本集群可能仍由 Rancher 管理。`,
        },
    wayOut: {
      en: 'Get the agent connected, and Rancher finishes the deletion. If the cluster has left Rancher for good, remove the agent and cattle-system, then run kubevet fix again.',
      zh: '让 agent 恢复连接，Rancher 就会完成删除。如果集群已永久脱离 Rancher，请删除 agent 和 cattle-system，再运行 kubevet fix。',
    },
    run: `kubevet cluster -n ${CATTLE_SYSTEM}`,
  };
}

export const rancherGone: ConditionKind<RancherGone> = {
  name: 'rancher-gone',
  describe: () => ({ en: 'Rancher has left this cluster', zh: 'Rancher 已离开本集群' }),
  async obstacle(_, site) {
    const state = await readLists(LISTS, site);
    return rancherRemains(state)?.reason ?? cleanupsIn(state).map(notEnded)[0];
  },
};

export const notManagement: ConditionKind<{ is: 'not-management' }> = {
  name: 'not-management',
  describe: () => ({ en: "this is not Rancher's own cluster", zh: '本集群不是 Rancher 的管理集群' }),
  obstacle: async (_, site) => managementRemains(await readLists(LISTS, site))?.reason,
};
