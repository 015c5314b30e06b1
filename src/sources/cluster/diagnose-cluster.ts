import { builtInRules } from '../../diagnosis/built-in.js';
import { conclude, type Preferences } from '../../diagnosis/conclude.js';
import { withConnection } from '../../diagnosis/connection-flags.js';
import type { Report } from '../../diagnosis/report.js';
import type { Recogniser } from '../../rules/rule.js';
import { chunksOfFile, FileFinder } from '../files.js';
import { Intake } from '../intake.js';
import { readFiles } from '../read-files.js';
import { ApiClient, type ClientOptions } from './client.js';
import { connectionOf } from './connection.js';
import { type KubeconfigOptions, loadKubeconfig } from './kubeconfig.js';
import { checkReadOptions, type ReadOptions, readCluster } from './read-cluster.js';
import { type ClusterSink, sinkInto } from './sink.js';
import { targetOf } from './target.js';

export interface ConnectOptions extends KubeconfigOptions, ClientOptions {
  /** By default, the kubeconfig's current one. */
  context?: string | undefined;
}

interface JudgeOptions extends Preferences, Pick<ConnectOptions, 'kubeconfig' | 'context'> {
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
  /** Paths of logs to judge together with the cluster. */
  logs?: readonly string[] | undefined;
}

export interface ClusterOptions extends ConnectOptions, ReadOptions, JudgeOptions {}

/** A client for the cluster that kubectl would speak to. Nothing is sent until it is used. */
export const connect = (options: ConnectOptions = {}): ApiClient =>
  new ApiClient(targetOf(loadKubeconfig(options), options.context, options.env), options);

/** Diagnoses whatever `read` puts into the sink: a live cluster, or a record of one. */
export async function diagnoseEntries(
  read: (sink: ClusterSink) => Promise<void>,
  options: JudgeOptions = {},
): Promise<Report> {
  const observer = { rules: builtInRules(options.rules) };
  const intake = new Intake(observer, { workers: 0 });
  const finder = new FileFinder((source, reason) => intake.skip(source, reason));
  const logs = (options.logs ?? []).flatMap((path) => finder.find(path));
  await read(sinkInto(intake));
  const files = logs.map((file) => ({ source: file.path, size: file.size, chunks: chunksOfFile(file) }));
  const reading = await (files.length ? readFiles(files, intake) : intake.finish());
  return withConnection(conclude(reading, observer, options), connectionOf(options));
}

/** Diagnoses a live cluster. It only reads. A server that cannot be reached is a finding; a bad kubeconfig throws an `InputError`. */
export async function diagnoseCluster(options: ClusterOptions = {}): Promise<Report> {
  checkReadOptions(options);
  const client = connect(options);
  try {
    return await diagnoseEntries((sink) => readCluster(client, sink, options), options);
  } finally {
    client.close();
  }
}
