import type { Workload } from '../../model/cluster/selectors.js';
import { replicasOf } from '../../model/cluster/workloads.js';
import { isKind, type ObjectOf } from '../../model/objects/object-types.js';
import { labelOf, type ObjectRef, readObject } from '../objects.js';
import type { ConditionKind } from './kind.js';

export interface RolledOut {
  is: 'rolled-out';
  object: ObjectRef;
  /** `noticed`: its controller has seen the present spec. `ready`: it has just the pods it wants, all ready and up to date. */
  as: 'noticed' | 'ready';
}

/** A StatefulSet never updates the pods below its partition. */
function outdatedIn(workload: Workload, made: number): number {
  if (isKind(workload, 'DaemonSet')) return made - (workload.status?.updatedNumberScheduled ?? 0);
  const held = isKind(workload, 'StatefulSet') ? workload.spec?.updateStrategy?.rollingUpdate?.partition : 0;
  return made - (held ?? 0) - ((workload as ObjectOf<'Deployment'>).status?.updatedReplicas ?? 0);
}

export const rolledOut: ConditionKind<RolledOut> = {
  name: 'rolled-out',
  describe: ({ object, as }) =>
    as === 'ready'
      ? {
          en: `all pods of ${labelOf(object)} are up to date and ready`,
          zh: `${labelOf(object)} 的 Pod 全部更新并就绪`,
        }
      : { en: `the controller of ${labelOf(object)} has seen the change`, zh: `${labelOf(object)} 的控制器收到变更` },
  async obstacle({ object, as }, site) {
    const label = labelOf(object);
    const workload = (await readObject(object, site)) as Workload | undefined;
    if (!workload) return { en: `${label} is gone.`, zh: `${label} 已不存在。` };
    if ((workload.status?.observedGeneration ?? 0) < (workload.metadata.generation ?? 0))
      return { en: `The controller of ${label} has not seen the change.`, zh: `${label} 的控制器还没有收到变更。` };
    const { wanted, made, ready } = replicasOf(workload);
    const outdated = outdatedIn(workload, made);
    if (as === 'noticed' || (ready >= wanted && made <= wanted && outdated <= 0)) return undefined;
    if (outdated > 0)
      return {
        en: `Pods of ${label} still have another template: ${outdated}.`,
        zh: `${label} 还有 ${outdated} 个 Pod 使用的是其他模板。`,
      };
    return {
      en: `${label} wants ${wanted} pods, and has ${made}, of which ${ready} are ready.`,
      zh: `${label} 期望 ${wanted} 个 Pod，现有 ${made} 个，其中 ${ready} 个就绪。`,
    };
  },
};
