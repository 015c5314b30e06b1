import { fileURLToPath } from 'node:url';

/**
 * The built worker's path. This file is one folder deep in `dist` once bundled, and two in `src`.
 * The single executable replaces this module with one that gives the worker's code.
 */
export function workerScript(): { script: string; isCode: boolean } {
  const path = import.meta.url.endsWith('.ts') ? '../../../dist/worker.cjs' : './worker.cjs';
  return { script: fileURLToPath(new URL(path, import.meta.url)), isCode: false };
}
