import type { ContainerStatus } from 'kubernetes-types/core/v1.js';
import { isFlapping, statusesOf } from '../../model/cluster/containers.js';
import { isInFocus } from '../../model/cluster/dependencies.js';
import { keyOf, podsOn, topOwnerOf } from '../../model/cluster/owners.js';
import { hasCondition, isFailing, isNodeDown } from '../../model/cluster/pod-health.js';
import { type ContainerLog, logSource } from '../../model/entry.js';
import type { Pod } from '../../model/objects/object-types.js';
import type { State } from '../../model/state.js';
import { SECOND } from '../../text/time.js';
import {
  ApiError,
  asRequestError,
  hasStatus,
  isTimeout,
  type RequestError,
} from '../../transport/kubernetes/api-error.js';
import type { ApiRequest } from '../../transport/kubernetes/client.js';
import { PODS } from './checked-kinds.js';
import type { Cluster } from './cluster.js';
import { failureOf, type Reader, reasonOf } from './reader.js';
import { pathOf } from './resources.js';
import { recentPartOf, wellPodsToRead } from './well-logs.js';

/** docs/cluster.md states these. */
const LOG_LIMITS = { containers: 40, lines: 200, bytes: 1 << 20, kubelets: 24 };
/** The API server waits half a minute for a kubelet behind a firewall. */
const KUBELET_TIMEOUT = 8 * SECOND;

async function fetchLog(
  client: Cluster,
  { metadata }: Pod,
  query: ApiRequest['query'],
): Promise<string | RequestError> {
  const path = `${pathOf(PODS, metadata.namespace, metadata.name)}/log`;
  return client.send({ path, query, timeout: KUBELET_TIMEOUT }).then(({ text }) => text, asRequestError);
}

/** The API server could not get through to the kubelet, rather than the kubelet having no such log. */
const isKubeletFailure = (error: RequestError): boolean =>
  isTimeout(error) || (error instanceof ApiError && error.status >= 500);

const denied = (reader: Reader, error: RequestError): Promise<void> => reader.skip('pods/log', reasonOf(error));

/**
 * Asks each ready node for one byte of a log. That is the one path on which the API server calls a kubelet, and it
 * needs no more rights than logs do. Returns the nodes that failed, or undefined if logs may not be read.
 */
async function probeKubelets(reader: Reader): Promise<Set<string> | undefined> {
  const { state, client } = reader;
  const nodes = state.all('Node').flatMap((node) => {
    const pod = podsOn(node.metadata.name, state).find((one) => one.status?.phase === 'Running');
    return pod && hasCondition(node, 'Ready') && isInFocus(node, state) ? { node: node.metadata.name, pod } : [];
  });
  const asked = nodes.slice(0, LOG_LIMITS.kubelets);
  const answers = await Promise.all(
    asked.map(({ pod }) =>
      fetchLog(client, pod, { container: pod.spec?.containers[0]?.name, tailLines: 1, limitBytes: 1 }),
    ),
  );
  const refusal = answers.find((answer) => hasStatus(answer, 403));
  if (refusal && answers.every((answer) => hasStatus(answer, 403)))
    return void (await denied(reader, refusal as RequestError));
  const failed = new Set<string>();
  for (const [i, { node }] of asked.entries()) {
    const answer = answers[i] as string | RequestError;
    const failure = typeof answer !== 'string' && isKubeletFailure(answer) ? failureOf(answer) : undefined;
    if (failure) failed.add(node);
    if (typeof answer !== 'string' && !hasStatus(answer, 400, 403, 404))
      await reader.skip(`pods/log (${node})`, reasonOf(answer));
    if (failure || typeof answer === 'string')
      await reader.add({ type: 'probe', probe: { of: 'kubelet', node, failure } });
  }
  if (nodes.length > asked.length)
    await reader.skip('kubelets', {
      en: `${asked.length} of ${nodes.length} were tried. For another, run kubevet cluster node/NAME`,
      zh: `共 ${nodes.length} 个，只试了 ${asked.length} 个。要检查其他节点，请运行 kubevet cluster node/名称`,
    });
  return failed;
}

interface Wanted {
  pod: Pod;
  status: ContainerStatus;
}

/** One of each way in which a workload's containers fail; the cluster's own first. */
function failingContainers(state: State, unreachable: ReadonlySet<string>): Wanted[] {
  const wanted = new Map<string, Wanted>();
  for (const pod of state.all('Pod')) {
    const node = pod.spec?.nodeName ?? '';
    if (!isFailing(pod, state) || !isInFocus(pod, state) || unreachable.has(node) || isNodeDown(node, state)) continue;
    for (const status of statusesOf(pod)) {
      const end = status.state?.terminated ?? status.lastState?.terminated;
      const isFine = (status.ready && !isFlapping(status, state)) || (end?.exitCode === 0 && !status.restartCount);
      const key = `${keyOf(topOwnerOf(pod, state))} ${status.name} ${end?.exitCode}`;
      if (!isFine && (end || status.state?.running) && !wanted.has(key)) wanted.set(key, { pod, status });
    }
  }
  const isSystem = ({ pod }: Wanted): number => Number(pod.metadata.namespace?.endsWith('-system'));
  return [...wanted.values()].sort((a, b) => isSystem(b) - isSystem(a));
}

async function runsOf(client: Cluster, { pod, status }: Wanted) {
  const runs = status.lastState?.terminated ? [true, false] : [false];
  const { lines: tailLines, bytes: limitBytes } = LOG_LIMITS;
  const { namespace = '', name } = pod.metadata;
  const where = { namespace, pod: name, container: status.name, node: pod.spec?.nodeName };
  const answers = await Promise.all(
    runs.map((previous) => fetchLog(client, pod, { container: status.name, previous, tailLines, limitBytes })),
  );
  // While a container waits to be restarted, both are the log of the same run.
  return runs.flatMap((previous, i) =>
    i && answers[i] === answers[0] ? [] : { log: { ...where, previous }, answer: answers[i] as string | RequestError },
  );
}

/** As many as the failing ones have left room for. */
function recentRuns({ client, state }: Reader, unreachable: ReadonlySet<string>, most: number) {
  const pods = wellPodsToRead(state).filter(({ spec }) => !unreachable.has(spec?.nodeName ?? ''));
  const containers = pods.flatMap((pod) => (pod.spec?.containers ?? []).map(({ name }) => ({ pod, container: name })));
  return containers.slice(0, most).map(async ({ pod, container }) => {
    const { namespace = '', name } = pod.metadata;
    const query = { container, tailLines: LOG_LIMITS.lines, limitBytes: LOG_LIMITS.bytes, ...recentPartOf(pod, state) };
    const log = { namespace, pod: name, container, node: pod.spec?.nodeName, previous: false };
    return { log, answer: await fetchLog(client, pod, query) };
  });
}

/** Tries the kubelets, and reads the current and previous logs of failing containers, and the recent ones of some Ready pods. */
export async function readLogs(reader: Reader, { skipsWellPods = false } = {}): Promise<void> {
  const unreachable = await probeKubelets(reader);
  if (!unreachable) return;
  const failing = failingContainers(reader.state, unreachable);
  const chosen = failing.slice(0, LOG_LIMITS.containers);
  const recent = skipsWellPods ? [] : recentRuns(reader, unreachable, LOG_LIMITS.containers - chosen.length);
  const runs = (await Promise.all([...chosen.map((one) => runsOf(reader.client, one)), ...recent])).flat();
  for (const { log, answer } of runs) {
    // The runtime has removed that run's container; a 400 says that there is no such run.
    if (typeof answer === 'string' && answer && !answer.startsWith('unable to retrieve container logs'))
      await reader.add({ type: 'log', log: { ...log, text: answer } satisfies ContainerLog });
    else if (typeof answer !== 'string' && !hasStatus(answer, 400, 403, 404))
      await reader.skip(logSource(log), reasonOf(answer));
  }
  const refusal = runs.find(({ answer }) => hasStatus(answer, 403));
  if (refusal) await denied(reader, refusal.answer as RequestError);
  if (failing.length > chosen.length)
    await reader.skip('pods/log', {
      en: `of ${failing.length} failing containers, the logs of ${chosen.length} were read. For the others, give -n or KIND/NAME`,
      zh: `共 ${failing.length} 个异常容器，只读取了 ${chosen.length} 个的日志。要看其余的，请加 -n 或指定 类型/名称`,
    });
}
