import { existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { sizeText } from '../../model/host/observation.js';
import type { Reason } from '../../text/input-error.js';

/** etcd exits when it cannot write its log, whose files are of 64 MB each. */
export const LOG_RESERVE = 128 << 20;

/** Above this share of the quota, the alarm would be back within moments. */
export const hasRoom = (bytes: number, quota: number): boolean => bytes < quota * 0.9;

export const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** Why `bytes` more must not be written to the folder, if they must not. */
export function lackOfSpace(folder: string, bytes: number): Reason | undefined {
  const { bavail, bsize } = statfsSync(nearestExisting(folder));
  if (bavail * bsize >= bytes) return undefined;
  const [needed, free] = [sizeText(bytes), sizeText(bavail * bsize)];
  return {
    en: `${folder} needs ${needed} of free disk space, and has ${free}.`,
    zh: `${folder} 需要 ${needed} 的可用磁盘空间，目前只有 ${free}。`,
  };
}
