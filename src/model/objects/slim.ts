import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { keptOfRancher } from '../rancher/kept.js';
import { isPodWell } from './health.js';
import { type KnownKind, type KubeObject, type ObjectOf, type Pod, qualifiedKind } from './object-types.js';
import { safePodSpec, safeTemplate } from './pod-template.js';

const KEPT_ANNOTATIONS =
  /^(?:deployment\.kubernetes\.io\/revision|meta\.helm\.sh\/release-name|argocd\.argoproj\.io\/tracking-id|kubernetes\.io\/(?:ingress\.class|config\.mirror)|volume\.kubernetes\.io\/selected-node|volume\.beta\.kubernetes\.io\/storage-class|(?:storageclass(?:\.beta)?|ingressclass)\.kubernetes\.io\/is-default-class|rke\.cattle\.io\/(?:(?:internal-)?address|plan-last-updated)|objectset\.rio\.cattle\.io\/id)$/;

/** Most pods are well, and little is asked of those. */
function slimPod(pod: Pod): Pod {
  const { apiVersion, kind, metadata, spec, status } = pod;
  const statuses = [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])];
  if (pod.printed || !isPodWell(pod) || statuses.some(({ lastState }) => lastState?.terminated))
    return { ...pod, spec: spec && safePodSpec(spec) };
  return {
    apiVersion,
    kind,
    metadata,
    spec: {
      nodeName: spec?.nodeName,
      hostNetwork: spec?.hostNetwork,
      containers: spec?.containers?.map(({ name }) => ({ name })) ?? [],
      imagePullSecrets: spec?.imagePullSecrets,
      volumes: spec?.volumes?.filter((volume) => volume.persistentVolumeClaim),
    },
    status: {
      phase: status?.phase,
      podIPs: status?.podIPs,
      conditions: status?.conditions?.filter(({ type }) => type === 'Ready'),
    },
  };
}

const withSafeTemplate = <O extends { spec?: { template?: PodTemplateSpec } }>(owner: O): O =>
  owner.spec?.template ? { ...owner, spec: { ...owner.spec, template: safeTemplate(owner.spec.template) } } : owner;

const identity = ({ apiVersion, kind, metadata }: KubeObject): KubeObject => ({ apiVersion, kind, metadata });
const whole = <O>(object: O): O => object;

function acmeStep(step: ObjectOf<'Order.acme.cert-manager.io'>): typeof step {
  const { spec, status } = step;
  return {
    ...identity(step),
    spec: { dnsName: spec?.dnsName },
    status: { state: status?.state, reason: status?.reason },
  };
}

function withoutAuthorities<O extends ObjectOf<'ValidatingWebhookConfiguration'>>(configuration: O): O {
  const webhooks = configuration.webhooks?.map((one) => ({
    ...one,
    clientConfig: { service: one.clientConfig?.service },
  }));
  return { ...configuration, webhooks };
}

/** What is kept of each kind whose spec some rule reads. Of the others, only identity and conditions are kept. */
const KEPT: { [K in KnownKind]?: (object: ObjectOf<K>) => ObjectOf<K> } = {
  APIService: whole,
  'Certificate.cert-manager.io': ({ spec, ...rest }) => ({
    ...rest,
    spec: { secretName: spec?.secretName, issuerRef: spec?.issuerRef },
  }),
  CertificateSigningRequest: whole,
  'Challenge.acme.cert-manager.io': acmeStep,
  ControllerRevision: (revision) => ({
    ...revision,
    data: { spec: { template: revision.data?.spec?.template && safeTemplate(revision.data.spec.template) } },
  }),
  CronJob: (job) =>
    job.spec
      ? { ...job, spec: { ...job.spec, jobTemplate: withSafeTemplate({ spec: job.spec.jobTemplate?.spec }) } }
      : job,
  DaemonSet: withSafeTemplate,
  Deployment: withSafeTemplate,
  // One endpoint says as much as a hundred: a ready one, if there is any.
  EndpointSlice: (slice) => {
    if (slice.printed && !slice.endpoints) return slice;
    const best = slice.endpoints?.find(({ conditions }) => conditions?.ready !== false) ?? slice.endpoints?.[0];
    return { ...slice, endpoints: best ? [{ addresses: best.addresses, conditions: best.conditions }] : [] };
  },
  Event: whole,
  HorizontalPodAutoscaler: whole,
  Ingress: whole,
  Job: withSafeTemplate,
  MutatingWebhookConfiguration: withoutAuthorities,
  Namespace: whole,
  NetworkPolicy: whole,
  Node: (node) => ({ ...node, status: { ...node.status, images: undefined } }),
  'Order.acme.cert-manager.io': acmeStep,
  PersistentVolume: (volume) => ({
    ...identity(volume),
    spec: {
      storageClassName: volume.spec?.storageClassName,
      claimRef: volume.spec?.claimRef,
      capacity: volume.spec?.capacity,
      accessModes: volume.spec?.accessModes,
      volumeMode: volume.spec?.volumeMode,
      nodeAffinity: volume.spec?.nodeAffinity,
    },
    status: { phase: volume.status?.phase },
  }),
  PersistentVolumeClaim: whole,
  Pod: slimPod,
  PodDisruptionBudget: whole,
  ReplicaSet: withSafeTemplate,
  ResourceQuota: whole,
  Service: whole,
  StatefulSet: withSafeTemplate,
  // A provisioner's parameters may hold its password.
  StorageClass: ({ parameters: _, ...rest }) => rest,
  ValidatingWebhookConfiguration: withoutAuthorities,
};

const slimmed = new WeakSet<KubeObject>();

/**
 * The object without what no rule reads: memory stays small, and no Secret's or ConfigMap's data is held, but
 * for a machine's failed plan in a dump.
 * Slimming it again changes nothing.
 */
export function slim(original: KubeObject): KubeObject {
  if (slimmed.has(original)) return original;
  const { managedFields: _, annotations, ...rest } = original.metadata;
  const kept = Object.entries(annotations ?? {}).filter(([key]) => KEPT_ANNOTATIONS.test(key));
  const object = { ...original, metadata: kept.length ? { ...rest, annotations: Object.fromEntries(kept) } : rest };
  const kind = qualifiedKind(object);
  const keep = Object.hasOwn(KEPT, kind) ? (KEPT[kind as KnownKind] as (object: unknown) => KubeObject) : undefined;
  const conditions = original.status?.conditions;
  const result = keep?.(object) ??
    keptOfRancher(kind, object) ?? { ...identity(object), ...(conditions && { status: { conditions } }) };
  slimmed.add(result);
  return result;
}
