import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { groupOf, type ListOptions, nameOf, type Resource } from './resources.js';

export type CheckedKind = Resource & {
  list?: ListOptions;
  /** An add-on's: a cluster that lacks it lacks nothing. */
  isOptional?: boolean;
};

const kinds = (apiVersion: string, isNamespaced: boolean, names: string, more: Partial<CheckedKind> = {}) =>
  names.split(' ').map((kind): CheckedKind => {
    const plural = kind.toLowerCase().replace(/s$/, 'se');
    return { kind, apiVersion, plural: `${plural}s`, isNamespaced, ...more };
  });

const METADATA = { list: { isMetadataOnly: true } };
const ADD_ON = { isOptional: true };
/** Most events say that a start went well. */
const ROUTINE = 'Scheduled Pulled Created Started SuccessfulCreate SuccessfulDelete ScalingReplicaSet'.split(' ');

export const NAMESPACES = kinds('v1', false, 'Namespace')[0] as CheckedKind;
export const PODS = kinds('v1', true, 'Pod')[0] as CheckedKind;

/** What the checks read, the largest first. deploy/rbac.yaml grants these, but for Secrets. */
export const CHECKED_KINDS: readonly CheckedKind[] = [
  PODS,
  ...kinds('v1', true, 'Event', { list: { fieldSelector: ROUTINE.map((reason) => `reason!=${reason}`).join() } }),
  NAMESPACES,
  ...kinds('v1', false, 'Node PersistentVolume'),
  ...kinds('apps/v1', true, 'ReplicaSet Deployment StatefulSet DaemonSet ControllerRevision'),
  ...kinds('v1', true, 'Service PersistentVolumeClaim ResourceQuota'),
  ...kinds('v1', true, 'ConfigMap Secret', METADATA),
  ...kinds('batch/v1', true, 'Job CronJob'),
  ...kinds('discovery.k8s.io/v1', true, 'EndpointSlice'),
  ...kinds('networking.k8s.io/v1', true, 'Ingress'),
  ...kinds('networking.k8s.io/v1', false, 'IngressClass'),
  ...kinds('storage.k8s.io/v1', false, 'StorageClass'),
  ...kinds('policy/v1', true, 'PodDisruptionBudget'),
  ...kinds('autoscaling/v2', true, 'HorizontalPodAutoscaler'),
  ...kinds('admissionregistration.k8s.io/v1', false, 'ValidatingWebhookConfiguration MutatingWebhookConfiguration'),
  ...kinds('apiregistration.k8s.io/v1', false, 'APIService'),
  ...kinds('certificates.k8s.io/v1', false, 'CertificateSigningRequest'),
  ...kinds('cert-manager.io/v1', true, 'Certificate CertificateRequest Issuer', ADD_ON),
  ...kinds('cert-manager.io/v1', false, 'ClusterIssuer', ADD_ON),
  ...kinds('acme.cert-manager.io/v1', true, 'Order Challenge', ADD_ON),
  ...kinds('provisioning.cattle.io/v1', true, 'Cluster', ADD_ON),
  ...kinds('rke.cattle.io/v1', true, 'RKEControlPlane CustomMachine', ADD_ON),
  ...kinds('rke.cattle.io/v1', true, 'RKEBootstrap', { ...ADD_ON, ...METADATA }),
  ...kinds('cluster.x-k8s.io/v1beta1', true, 'Machine', ADD_ON),
];

/** The checked kinds in the versions that this server has. `served` is undefined where discovery was denied. */
export function kindsToRead(served: readonly Resource[] | undefined): CheckedKind[] {
  const byName = new Map(served?.map((resource) => [nameOf(resource), resource]));
  return CHECKED_KINDS.flatMap((kind) => {
    const found = byName.get(nameOf(kind));
    return found ? { ...kind, ...found } : kind.isOptional ? [] : kind;
  });
}

/** The resource that kubectl means by `po`, `Pod` or `deployments.apps`. */
export function resourceNamed(word: string, resources: readonly Resource[]): Resource {
  const [name = '', ...rest] = word.toLowerCase().split('.');
  const group = rest.join('.').replace(/^v\d\w*(?:\.|$)/, '');
  const found = resources.find(
    (one) =>
      [one.plural, one.kind.toLowerCase(), ...(one.shortNames ?? [])].includes(name) && groupOf(one).startsWith(group),
  );
  if (found) return found;
  const hint = didYouMean(
    name,
    resources.map(({ kind }) => kind.toLowerCase()),
  );
  throw new InputError({
    en: `The cluster has no kind "${word}".${hint.en} "kubectl api-resources" lists them.`,
    zh: `集群里没有“${word}”这种资源。${hint.zh}可用 kubectl api-resources 查看全部。`,
  });
}
