import { withConnection } from '../../engine/describe/connection-flags.js';
import { type RunOptions, run } from '../../engine/run.js';
import type { Source } from '../../model/entry.js';
import type { Report } from '../../model/report/report.js';
import { clusterOf } from '../../sources/cluster/cluster.js';
import { checkReadOptions, type ReadOptions, readCluster } from '../../sources/cluster/read-cluster.js';
import { type ConnectOptions, connect } from '../../transport/kubernetes/connect.js';
import { connectionOf } from '../../transport/kubernetes/connection.js';
import { sourceOf } from './files.js';

interface JudgeOptions extends RunOptions, Pick<ConnectOptions, 'kubeconfig' | 'context'> {
  /** Paths of logs to judge together with the cluster. */
  logs?: readonly string[] | undefined;
}

export interface ClusterOptions extends ConnectOptions, ReadOptions, JudgeOptions {}

/** Diagnoses whatever `read` puts into the sink: a live cluster, or a record of one. */
export async function diagnoseEntries(read: Source, options: JudgeOptions = {}): Promise<Report> {
  const withLogs: Source = (sink) => read(sink).then(() => sourceOf(options.logs ?? [])(sink));
  return withConnection((await run(withLogs, options)).report, connectionOf(options));
}

/** Diagnoses a live cluster. It only reads. A server that cannot be reached is a finding; a bad kubeconfig throws an `InputError`. */
export async function diagnoseCluster(options: ClusterOptions = {}): Promise<Report> {
  checkReadOptions(options);
  const client = connect(options);
  try {
    return await diagnoseEntries((sink) => readCluster(clusterOf(client), sink, options), options);
  } finally {
    client.close();
  }
}
