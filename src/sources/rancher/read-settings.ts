import type { KubeObject, ObjectOf } from '../../model/objects/object-types.js';
import { settingsOfRancher } from '../../model/rancher/agent-settings.js';
import { AGENT, CATTLE_SYSTEM } from '../../model/rancher/downstream.js';
import { AGENT_SETTINGS } from '../../model/rancher/kept.js';
import { stateOf } from '../../model/state.js';
import { InputError, type Reason } from '../../text/input-error.js';
import { safe } from '../../text/masking/redact.js';
import { asRequestError, hasStatus } from '../../transport/kubernetes/api-error.js';
import { type ConnectOptions, connect } from '../../transport/kubernetes/connect.js';
import { CHECKED_KINDS, resourceNamed } from '../cluster/checked-kinds.js';
import { admitItem, malformedItem } from '../cluster/reader.js';
import { pathOf, type Resource } from '../cluster/resources.js';

const SETTINGS = { kind: 'Setting', apiVersion: 'management.cattle.io/v3', plural: 'settings', isNamespaced: false };

/** Undefined for an object that is not there. */
async function readEach(
  options: ConnectOptions,
  resource: Resource,
  names: string[],
  refusal: (why: string) => Reason,
): Promise<(KubeObject | undefined)[]> {
  const client = connect(options);
  const read = async (name: string) => {
    const item = await client.json({ path: pathOf(resource, CATTLE_SYSTEM, name) }).catch(asRequestError);
    if (item instanceof Error && !hasStatus(item, 404)) throw new InputError(refusal(safe(item.message)));
    if (item instanceof Error) return undefined;
    const object = admitItem(item, resource);
    if (!object) throw new InputError(refusal(malformedItem().message));
    return object;
  };
  return Promise.all(names.map(read)).finally(() => client.close());
}

const noAgent = (why: string): Reason => ({
  en: `${AGENT} could not be read (${why}). Give the downstream cluster's own kubeconfig, or --no-cluster to try Rancher alone.`,
  zh: `无法读取 ${AGENT}（${why}）。请使用下游集群自己的 kubeconfig，或加 --no-cluster 只检查 Rancher。`,
});

/** The agent's Deployment. The Secret with its token is never read. */
export async function readAgent(options: ConnectOptions): Promise<KubeObject> {
  const [agent] = await readEach(options, resourceNamed('Deployment', CHECKED_KINDS), [AGENT], noAgent);
  if (!agent) throw new InputError(noAgent('NotFound'));
  // Only its template is asked about. Whether its replicas run is for kubevet cluster, which reads their pods.
  const { spec, status: _, ...identity } = agent as ObjectOf<'Deployment'>;
  return { ...identity, spec: { ...spec, replicas: 0 } } as KubeObject;
}

const noSettings = (why: string): Reason => ({
  en: `Rancher's settings could not be read (${why}). --rancher-context and --rancher-kubeconfig must lead to Rancher's own (local) cluster.`,
  zh: `无法读取 Rancher 的设置（${why}）。--rancher-context 和 --rancher-kubeconfig 必须指向 Rancher 自己的 local 集群。`,
});

/** agent-tls-mode is absent before Rancher 2.8.6. */
export async function readSettings(options: ConnectOptions): Promise<KubeObject[]> {
  const settings = (await readEach(options, SETTINGS, AGENT_SETTINGS, noSettings)).flatMap((one) => one ?? []);
  if (!settingsOfRancher(stateOf(settings))?.server) throw new InputError(noSettings('server-url: ""'));
  return settings;
}
