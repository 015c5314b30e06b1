import type { KubeObject } from './object-types.js';

/** Milliseconds before the text was printed. */
export interface Ages {
  created?: number | undefined;
  deleted?: number | undefined;
  /** Of a pod's latest restart. */
  restarted?: number | undefined;
  /** Of an event's first and latest occurrences. */
  first?: number | undefined;
  last?: number | undefined;
}

/**
 * What one description or one row of a table shows of an object. A field that it does not show is undefined, and one
 * that it shows as `<none>` is empty. The namespace, too, may not be shown.
 */
export interface View {
  object: KubeObject;
  source: string;
  line: number;
  lastLine: number;
  ages?: Ages | undefined;
  /** A time that the text shows and that was only seconds before it was printed, such as a live node's heartbeat. */
  printedAt?: string | undefined;
}
