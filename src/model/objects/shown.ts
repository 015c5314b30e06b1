import type { Identified, KubeObject } from './object-types.js';

/**
 * Whether a field of the object may be relied on. The API leaves out what is empty, but in an object that was read from
 * kubectl's text, a field that is undefined was not shown, and may be anything.
 */
export const isShown = (object: Identified, field: unknown): boolean => field !== undefined || !object.printed;

const KINDS_WITH_STATUS =
  /^(?:Pod|Node|Namespace|Deployment|ReplicaSet|StatefulSet|DaemonSet|Job|Service|Ingress|PersistentVolume(?:Claim)?)$/;

const isBlank = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.values(value).every(isBlank));

/** It says what is wanted, not what is. `--dry-run` prints a blank status, and so does the API for a new object. */
export function isManifest({ kind, metadata, status, printed }: KubeObject): boolean {
  if (printed || !KINDS_WITH_STATUS.test(kind)) return false;
  if (!metadata.uid && !metadata.creationTimestamp) return isBlank(status);
  // People cut the status from what they paste. A Service or an Ingress has little in it.
  return !status && kind !== 'Service' && kind !== 'Ingress';
}
