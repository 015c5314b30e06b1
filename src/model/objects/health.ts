import { conditionOf, isKind, type KubeObject, type Pod, type StatusCondition } from './object-types.js';

const BAD_WHEN_TRUE =
  /Pressure$|Fail(?:ed|ure)|Unavailable$|Remaining$|Error$|Degraded$|Stalled$|Deadlock$|^Readonly|^Frequent|Problem$/;
const BAD_UNLESS_TRUE =
  /Ready$|Available$|Healthy$|Progressing$|Scheduled$|^(?:AbleToScale|ScalingActive|Provisioned|Updated|Connected|Reconciled|PlanApplied|Deployed)$/;

export function isBadCondition({ type, status }: StatusCondition): boolean {
  return BAD_WHEN_TRUE.test(type) ? status === 'True' : BAD_UNLESS_TRUE.test(type) && status !== 'True';
}

export function isPodWell(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || conditionOf(pod, 'Ready')?.status === 'True';
}

/** Whether the object's own status says that it works. Undefined for a kind whose status does not say. */
export function isWell(object: KubeObject): boolean | undefined {
  if (isKind(object, 'Pod')) return isPodWell(object);
  const conditions = (object as KubeObject).status?.conditions;
  if (conditions?.some(isBadCondition)) return false;
  if (isKind(object, 'PersistentVolumeClaim')) return object.status?.phase === 'Bound';
  if (isKind(object, 'DaemonSet'))
    return (object.status?.numberReady ?? 0) >= (object.status?.desiredNumberScheduled ?? 0);
  if (isKind(object, 'Deployment') || isKind(object, 'ReplicaSet') || isKind(object, 'StatefulSet')) {
    return (object.status?.readyReplicas ?? 0) >= (object.spec?.replicas ?? 1);
  }
  return conditions?.length ? true : undefined;
}
