import { withConnection } from '../../diagnosis/connection-flags.js';
import type { Report } from '../../diagnosis/report.js';
import { type RunOptions, run } from '../../diagnosis/run.js';
import { connectionOf } from '../cluster/connection.js';
import { findMachine } from './machine.js';
import { notANode } from './read-host.js';
import { type NodeReadOptions, readNode } from './read-node.js';

export interface NodeOptions extends NodeReadOptions, RunOptions {}

/** Diagnoses this node, and its cluster where a kubeconfig works. It only reads. */
export async function diagnoseNode(options: NodeOptions = {}): Promise<Report> {
  const machine = findMachine(options.root, options.distro);
  if (!machine) throw notANode(options.root);
  const { report } = await run((sink) => readNode(machine, sink, options), options);
  return withConnection(report, connectionOf(options));
}
