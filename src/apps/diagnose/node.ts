import { withConnection } from '../../engine/describe/connection-flags.js';
import { type RunOptions, run } from '../../engine/run.js';
import type { Report } from '../../model/report/report.js';
import { findMachine } from '../../sources/node/machine.js';
import { notANode } from '../../sources/node/read-host.js';
import { type NodeReadOptions, readNode } from '../../sources/node/read-node.js';
import { connectionOf } from '../../transport/kubernetes/connection.js';

export interface NodeOptions extends NodeReadOptions, RunOptions {}

/** Diagnoses this node, and its cluster where a kubeconfig works. It only reads. */
export async function diagnoseNode(options: NodeOptions = {}): Promise<Report> {
  const machine = findMachine(options.root, options.distro);
  if (!machine) throw notANode(options.root);
  const { report } = await run((sink) => readNode(machine, sink, options), options);
  return withConnection(report, connectionOf(options));
}
