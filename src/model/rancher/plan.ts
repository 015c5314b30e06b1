import type { Data, PlanProgress, RancherObject } from '../objects/custom-types.js';
import type { KubeObject } from '../objects/object-types.js';
import { checksumOf } from './checksum.js';
import { PLAN_TYPE } from './kept.js';

/** A value that is missing or damaged says nothing. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** As Rancher reads it (SecretToNode in pkg/capr/planner/store.go). */
function judged(data: Data): PlanProgress {
  const text = (key: string): string => orElse('', () => atob(data[key] ?? ''));
  const [state, failed, applied] = [text('plan-state'), text('failed-checksum'), text('applied-checksum')];
  const isRunning = state === 'in-progress';
  const isApplied = Boolean(data.plan) && (state === 'succeeded' || (!isRunning && data.plan === data.appliedPlan));
  const isOfThisPlan = failed === checksumOf(Uint8Array.from(text('plan'), (byte) => byte.charCodeAt(0)));
  const probes = orElse([], () => Object.entries<{ healthy?: boolean }>(JSON.parse(text('probe-statuses'))));
  return {
    isWritten: Boolean(data.plan),
    hasCheckedIn: Boolean(data.appliedPlan || applied || failed) || isApplied || isRunning,
    isApplied,
    hasFailed: state === 'failed' || (isOfThisPlan && !isApplied),
    isRunning,
    failingProbes: probes.flatMap(([name, probe]) => (probe?.healthy ? [] : name.slice(0, 63))).sort(),
  };
}

/** Undefined for a Secret that is no plan's, or whose data was not read. */
export const progressOf = ({ type, data = {}, progress }: RancherObject): PlanProgress | undefined =>
  type === PLAN_TYPE ? judged(data) : progress;

/** What is read from a cluster may be stored or shared, so its plan is judged at once, and dropped. */
export function withoutPlan(object: RancherObject): KubeObject {
  const { apiVersion, kind, metadata, type } = object;
  return type === PLAN_TYPE ? ({ apiVersion, kind, metadata, progress: progressOf(object) } as RancherObject) : object;
}
