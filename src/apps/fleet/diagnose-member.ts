import type { Preferences } from '../../engine/conclude.js';
import { withConnection } from '../../engine/describe/connection-flags.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { run } from '../../engine/run.js';
import type { ClusterEntry, Sink, Source } from '../../model/entry.js';
import { noteUnreachable } from '../../sources/cluster/contact.js';
import { readCluster } from '../../sources/cluster/read-cluster.js';
import { Reader } from '../../sources/cluster/reader.js';
import { InputError, type Reason } from '../../text/input-error.js';
import { ConnectionError } from '../../transport/kubernetes/api-error.js';
import type { Target } from '../../transport/kubernetes/target.js';
import type { MemberOutcome } from './fleet-merge.js';
import type { Member, RancherView } from './member.js';
import { type Watch, WatchedClient } from './watched-client.js';

export interface Examination extends Omit<Watch, 'objectsHeld'> {
  ruleSet: RuleSet;
  preferences: Preferences;
}

/** One cluster's strange answer must not cost the reports of all the others. */
const unforeseen = (error: unknown): Reason => ({
  en: `kubevet failed on its answer (${error}). Please report this, with what KUBEVET_DEBUG=1 kubevet cluster prints for it`,
  zh: `kubevet 处理它的应答时出错（${error}）。请对该集群运行 KUBEVET_DEBUG=1 kubevet cluster，并把输出反馈给我们`,
});

/** Returns whether the cluster was read to the end. */
async function read(target: Target, sink: Sink, watch: Examination): Promise<boolean> {
  let objects = 0;
  const client = new WatchedClient(target, { ...watch, objectsHeld: () => objects });
  let isCutShort = false;
  const untilSilent: Sink<ClusterEntry> = {
    add(entry) {
      if (entry.type === 'object') objects++;
      // Requests that we ended ourselves say nothing about a kubelet, and one silence is not thirty gaps.
      if (!client.hasFallenSilent || (entry.type !== 'probe' && entry.type !== 'skipped')) return sink.add(entry);
      isCutShort ||= entry.type === 'skipped' ? entry.isCore === true : entry.probe.of === 'server';
    },
  };
  try {
    await client.start();
    await readCluster(client.cluster, untilSilent);
    if (isCutShort)
      await noteUnreachable(new Reader(client.cluster, sink), new ConnectionError('ETIMEDOUT', 'no answer in time'));
    if (client.hasFallenSilent && objects)
      await sink.add({
        type: 'skipped',
        source: target.context,
        reason: {
          en: 'it fell silent part of the way through. Try a longer --timeout',
          zh: '读取到一半时没有了响应。可以加大 --timeout 再试',
        },
      });
    return !client.hasFallenSilent;
  } finally {
    client.close();
  }
}

async function addRancherView({ id, message, complaints }: RancherView, sink: Sink, isReached: boolean): Promise<void> {
  const lines = new Set([message ?? [], isReached ? [] : complaints].flat());
  if (!lines.size) return;
  const origin = { source: `Rancher /v3/clusters/${id}` };
  await sink.add({ type: 'text', origin, bytes: Buffer.from([...lines, ''].join('\n')) });
  await sink.add({ type: 'text-end', origin });
}

/** Diagnoses one cluster. Whatever is wrong with it or with its context ends up in the outcome. */
export async function diagnoseMember(
  { name, target, rancher, connection = {}, sides }: Member,
  examination: Examination,
): Promise<MemberOutcome> {
  const { ruleSet, preferences } = examination;
  let [isWhole, isReached] = [false, true];
  const source: Source = async (sink) => {
    const add: Sink['add'] = (entry) => {
      isReached &&= entry.type !== 'probe' || entry.probe.of !== 'server';
      return sink.add(entry);
    };
    try {
      isWhole = await read(target(), { add }, examination);
    } catch (error) {
      await add({
        type: 'skipped',
        source: name,
        reason: error instanceof InputError ? error.reason : unforeseen(error),
      });
    }
    if (rancher) await addRancherView(rancher, sink, isReached);
  };
  const report = withConnection((await run(source, { ...preferences, ruleSet })).report, connection, sides);
  const isComplete = isWhole && report.cluster?.complete === true;
  return { name, id: rancher?.id, rancherState: rancher?.state, report, isReached, isComplete };
}
