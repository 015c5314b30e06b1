import { getRawAsset } from 'node:sea';

export const readBuilt = (name: string): Buffer => Buffer.from(getRawAsset(name) as ArrayBuffer);

/** There is no file for a thread to load. */
export const workerScript = (): { script: string; isCode: boolean } => ({
  script: readBuilt('worker.cjs').toString(),
  isCode: true,
});
