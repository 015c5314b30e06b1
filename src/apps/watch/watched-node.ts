import { diagnoseNode, type NodeOptions } from '../diagnose/node.js';
import type { Watched } from './view.js';

/** The cluster is left out: one reading of it from every node would be as many as there are nodes. */
export const watchedNode = (options: NodeOptions): Watched => ({
  async check() {
    const report = await diagnoseNode({ ...options, cluster: false });
    const gaps = new Set(report.skipped.map(({ source }) => source));
    return { report, blindness: undefined, isComplete: report.node?.complete ?? false, kinds: new Map(), gaps };
  },
  close() {},
});
