import {
  ETCD_MEMBERSHIP,
  type Hold,
  holdsIn,
  isBuiltIn,
  isInClosingNamespace,
  usersOf,
} from '../../model/cluster/deletion.js';
import { coversUpdateOf, deadWebhooks } from '../../model/cluster/extensions.js';
import { groupBy } from '../../model/cluster/grouping.js';
import { present } from '../../model/lookup.js';
import { isKind, type KubeObject, qualifiedKind } from '../../model/objects/object-types.js';
import { CATTLE_SYSTEM, IMPERSONATION } from '../../model/rancher/downstream.js';
import type { State } from '../../model/state.js';
import { discover } from '../../sources/cluster/discovery.js';
import { inTurns } from '../../sources/cluster/reader.js';
import { quoted } from '../../text/shell-word.js';
import type { Condition } from '../conditions/index.js';
import { managementRemains, rancherRemains } from '../conditions/rancher-gone.js';
import { readObject, refOf, seenAs } from '../objects.js';
import type { Plan, Refusal, Repair, Situation } from '../plan.js';
import type { RemoveFinalizer } from '../steps/remove-finalizer.js';
import { refusalFor } from './backend.js';
import { namespacesFreedOf } from './stuck-namespace.js';

/** K3s, RKE2 and others are built on Wrangler too, so its finalizers are Rancher's only on Rancher's kinds. */
function isRanchers({ finalizer, object: { apiVersion = '', kind } }: Hold): boolean {
  if (/^(?:clusterscoped\.)?controller\.cattle\.io\//.test(finalizer)) return true;
  // Those on a Node or a Service are the distribution's own.
  const isRanchersKind =
    apiVersion === 'v1'
      ? /^(?:Namespace|Secret|ServiceAccount|ConfigMap)$/.test(kind)
      : /^(?:rbac\.authorization\.k8s\.io|(?:management|project|cluster|catalog)\.cattle\.io)\//.test(apiVersion);
  return finalizer.startsWith('wrangler.cattle.io/') && isRanchersKind;
}

const homeOf = ({ kind, metadata }: KubeObject): string | undefined =>
  kind === 'Namespace' ? metadata.name : metadata.namespace;

/** The namespace was already being deleted when cattle-system was made anew, so today's agent has no part in it. */
function isOfEarlierImport({ object }: Hold, state: State): boolean {
  const [home, accounts] = [CATTLE_SYSTEM, IMPERSONATION].map((name) =>
    present(state.find('Namespace', undefined, name)),
  );
  if (homeOf(object) !== IMPERSONATION || !home || home.metadata.deletionTimestamp) return false;
  return Date.parse(accounts?.metadata.deletionTimestamp ?? '') < Date.parse(home.metadata.creationTimestamp ?? '');
}

const isVolumeInUse = (object: KubeObject, state: State): boolean =>
  isKind(object, 'PersistentVolume')
    ? object.status?.phase === 'Bound'
    : isKind(object, 'PersistentVolumeClaim') &&
      (usersOf(object, state).length > 0 || !state.isListed('Pod', object.metadata.namespace));

const VOLUME_IN_USE: Refusal = {
  reason: {
    en: 'It protects a volume that is in use. Without it the disk could be deleted under a running pod.',
    zh: '它保护的是正在使用的存储卷。移除后，磁盘可能在 Pod 仍在运行时被删除。',
  },
  wayOut: {
    en: 'Stop the pods that use the volume, and the deletion ends by itself.',
    zh: '停掉使用该存储卷的 Pod，删除就会自行完成。',
  },
};

const ETCD_MEMBER: Refusal = {
  reason: {
    en: `Under ${ETCD_MEMBERSHIP}, K3s or RKE2 takes a deleted server out of etcd. Without it that server would stay a member and count against the quorum, so kubevet never removes it.`,
    zh: `K3s 和 RKE2 靠 ${ETCD_MEMBERSHIP} 把已删除的 server 移出 etcd。去掉它，该 server 仍是 etcd 成员，会影响法定人数（quorum），因此 kubevet 从不移除它。`,
  },
  wayOut: {
    en: 'Find out why the remaining servers have not removed the member. Run this on each; once etcd is well, the deletion ends by itself.',
    zh: '请查明其余 server 为什么没能移除该成员。在每台 server 上运行下面的命令；etcd 恢复正常后，删除会自行完成。',
  },
  run: 'sudo kubevet node',
};

const builtIn = (finalizer: string): Refusal => ({
  reason: {
    en: `${finalizer} is Kubernetes' own, and waits for a disk, a load balancer or dependent objects. Removing it would leave those behind, so kubevet never does.`,
    zh: `${finalizer} 属于 Kubernetes 自身，它在等待磁盘、负载均衡器或下级对象清理完毕。移除它会让这些资源残留，因此 kubevet 从不移除。`,
  },
  wayOut: { en: 'Find what it waits for, and cure that.', zh: '请查明它在等待什么，并解决那个问题。' },
  run: 'kubevet cluster',
});

const unnamed = (finalizer: string, key: string): Refusal => ({
  reason: {
    en: `kubevet cannot tell what ${finalizer} cleans up, nor whether its controller will come back. It may guard something outside the cluster, such as a database or a disk.`,
    zh: `kubevet 无法判断 ${finalizer} 负责清理什么，也不知道它的控制器是否还会恢复。它保护的可能是集群之外的资源，如数据库或磁盘。`,
  },
  wayOut: {
    en: 'Bring its controller back, and the deletion ends by itself. If the controller is gone for good, name the finalizer to see the plan:',
    zh: '恢复它的控制器，删除就会自行完成。如果控制器已永久移除，请指明该 finalizer 以查看修复计划：',
  },
  run: `kubevet fix ${quoted(key)} --remove-finalizer ${quoted(finalizer)}`,
});

function refusalOf(hold: Hold, { finding, state, first, finalizers }: Situation): Refusal | undefined {
  const { object, finalizer } = hold;
  if (isVolumeInUse(object, state)) return VOLUME_IN_USE;
  if (finalizer === ETCD_MEMBERSHIP) return ETCD_MEMBER;
  if (isBuiltIn(finalizer)) return builtIn(finalizer);
  const remains = isRanchers(hold) && (isOfEarlierImport(hold, state) ? managementRemains : rancherRemains)(state);
  if (remains) return remains;
  // An earlier repair of this run may have let cattle-system go.
  const isRancherLeaving =
    homeOf(object) === IMPERSONATION ||
    [state, first].some((one) => present(one.find('Namespace', undefined, CATTLE_SYSTEM))?.metadata.deletionTimestamp);
  const holdsNamespace = object.kind === 'Namespace' || isInClosingNamespace(object, state);
  if (!finalizers.includes(finalizer) && !(isRanchers(hold) && isRancherLeaving && holdsNamespace))
    return unnamed(finalizer, finding.key);
  const staying = deadWebhooks(state).find(
    ({ webhook, service, isBlocking }) =>
      isBlocking && coversUpdateOf(webhook, object, state) && refusalFor(service, state),
  )?.webhook.name;
  if (!staying) return undefined;
  return {
    reason: {
      en: `The webhook ${staying} is down and would refuse the change. It may be all that keeps the controller from removing ${finalizer} itself.`,
      zh: `webhook ${staying} 不可用，会拒绝这次修改。控制器没能自行移除 ${finalizer}，可能正是因为它。`,
    },
    wayOut: { en: 'Cure the webhook first.', zh: '请先解决 webhook 的问题。' },
  };
}

/** Content, then namespaces, and last cattle-system, whose deletion is the sign that Rancher is leaving. */
const turnOf = ({ object: { kind, metadata } }: Hold): number =>
  kind !== 'Namespace' ? 0 : metadata.name === CATTLE_SYSTEM ? 2 : 1;

async function planFor(holds: Hold[], finalizer: string, { state, site }: Situation): Promise<Plan | []> {
  const { resources } = await discover(site.client);
  const served = new Map(resources.map((resource) => [qualifiedKind(resource), resource]));
  const inOrder = holds.toSorted((a, b) => turnOf(a) - turnOf(b));
  const read = await inTurns(inOrder, 8, async (hold) => {
    const resource = served.get(qualifiedKind(hold.object));
    const whole = resource && (await readObject(refOf(hold.object, resource), site));
    return whole?.metadata.finalizers?.includes(finalizer) ? { hold, whole, object: seenAs(whole, resource) } : [];
  });
  const held = read.flat();
  if (!held.length) return [];
  const steps = held.map(
    ({ hold, object }): RemoveFinalizer => ({
      kind: 'remove-finalizer',
      object,
      finalizer,
      requires: isRanchers(hold) ? [{ is: isOfEarlierImport(hold, state) ? 'not-management' : 'rancher-gone' }] : [],
    }),
  );
  const freed = held.flatMap(({ whole, object }): Condition | [] =>
    whole.metadata.finalizers?.length === 1 && whole.kind !== 'Namespace' ? { is: 'object-gone', object } : [],
  );
  const objects = held.map(({ hold }) => hold.object);
  return {
    summary: holds.every(isRanchers)
      ? {
          en: "Remove Rancher's finalizer from what is being deleted. The agent that it belongs to has left, and this is not a management cluster, so nothing else ever will.",
          zh: '从正在删除的对象上移除 Rancher 的 finalizer。它所属的 agent 已不存在，本集群也不是管理集群，不会再有组件来移除它。',
        }
      : {
          en: `Remove ${finalizer}, as you asked, only from what is already being deleted. Whatever its controller made outside the cluster is left for you to clean up.`,
          zh: `按你的指定移除 ${finalizer}，只涉及已在删除中的对象。它的控制器在集群之外创建的资源需要你自行清理。`,
        },
    steps,
    interrupts: [],
    expects: [...freed, ...namespacesFreedOf(objects, state)],
    isPartial: true,
  };
}

export const stuckFinalizer: Repair = {
  ids: ['api/finalizer-stuck'],
  async plan(situation) {
    const { finding, state, asked } = situation;
    const { finalizer = '' } = finding.facts;
    // Someone who asked about one namespace did not ask for the finalizer to go everywhere.
    const isNarrowed = asked.length > 0 && asked.every(({ id }) => id === 'api/namespace-terminating');
    const namespaces = new Set(asked.flatMap(({ subjects }) => subjects.map(({ name }) => name)));
    const holds = holdsIn(state).filter(
      (hold) => hold.finalizer === finalizer && (!isNarrowed || namespaces.has(homeOf(hold.object) ?? '')),
    );
    const judged = holds.map((hold) => ({ hold, refusal: refusalOf(hold, situation) }));
    const refusals = [...groupBy(judged, ({ refusal }) => refusal?.reason.en).values()].map((alike) => {
      const objects = alike.map(({ hold }) => hold.object);
      return { ...(alike[0]?.refusal as Refusal), blocks: namespacesFreedOf(objects, state) };
    });
    const removable = judged.flatMap(({ hold, refusal }) => (refusal ? [] : hold));
    return [removable.length ? await planFor(removable, finalizer, situation) : [], refusals].flat();
  },
};
