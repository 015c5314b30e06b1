import type {
  MutatingWebhookConfiguration,
  ValidatingWebhookConfiguration,
} from 'kubernetes-types/admissionregistration/v1.js';
import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from 'kubernetes-types/apps/v1.js';
import type { HorizontalPodAutoscaler } from 'kubernetes-types/autoscaling/v2.js';
import type { CronJob, Job } from 'kubernetes-types/batch/v1.js';
import type { CertificateSigningRequest } from 'kubernetes-types/certificates/v1.js';
import type * as Core from 'kubernetes-types/core/v1.js';
import type { EndpointSlice } from 'kubernetes-types/discovery/v1.js';
import type { ObjectMeta } from 'kubernetes-types/meta/v1.js';
import type { Ingress, IngressClass, NetworkPolicy } from 'kubernetes-types/networking/v1.js';
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.js';
import type { StorageClass } from 'kubernetes-types/storage/v1.js';
import type { Subject } from '../record.js';

export interface StatusCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

/** How an object was shown, and what a row of `kubectl get` says in place of the fields that it sums up. */
interface Printed {
  /** By `kubectl describe`, and not only in a table. */
  isDescribed?: boolean | undefined;
  /** The STATUS column. */
  summary?: string | undefined;
  restarts?: number | undefined;
  lastRestart?: string | undefined;
}

export interface Identified {
  apiVersion?: string;
  kind: string;
  metadata: ObjectMeta & { name: string };
  /** Set if it was read from kubectl's text. A field that is undefined is then unknown: see `isShown`. */
  printed?: Printed | undefined;
}

/** Any object, as far as all kinds agree. */
export interface KubeObject extends Identified {
  status?: { conditions?: StatusCondition[] };
}

interface APIService {
  spec?: { group?: string; version?: string; service?: { name?: string; namespace?: string } };
  status?: { conditions?: StatusCondition[] };
}

interface ControllerRevision {
  revision?: number;
  data?: { spec?: { template?: Core.PodTemplateSpec } };
}

interface ManagedCertificate {
  spec?: { secretName?: string; issuerRef?: { name?: string; kind?: string; group?: string } };
  status?: { conditions?: StatusCondition[]; notAfter?: string };
}

/** An ACME order or challenge of cert-manager, which has no conditions. */
interface AcmeStep {
  spec?: { dnsName?: string };
  status?: { state?: string; reason?: string; conditions?: StatusCondition[] };
}

interface Shapes {
  'Certificate.cert-manager.io': ManagedCertificate;
  'Challenge.acme.cert-manager.io': AcmeStep;
  'Order.acme.cert-manager.io': AcmeStep;
  ControllerRevision: ControllerRevision & Pick<KubeObject, 'status'>;
  EndpointSlice: EndpointSlice & Pick<KubeObject, 'status'>;
  PersistentVolume: Core.PersistentVolume & Pick<KubeObject, 'status'>;
  APIService: APIService;
  CertificateSigningRequest: CertificateSigningRequest;
  ConfigMap: Core.ConfigMap;
  CronJob: CronJob & Pick<KubeObject, 'status'>;
  DaemonSet: DaemonSet;
  Deployment: Deployment;
  Event: Core.Event;
  HorizontalPodAutoscaler: HorizontalPodAutoscaler;
  Ingress: Ingress & Pick<KubeObject, 'status'>;
  IngressClass: IngressClass;
  Job: Job;
  MutatingWebhookConfiguration: MutatingWebhookConfiguration;
  Namespace: Core.Namespace;
  NetworkPolicy: NetworkPolicy;
  Node: Core.Node;
  PersistentVolumeClaim: Core.PersistentVolumeClaim;
  Pod: Core.Pod;
  PodDisruptionBudget: PodDisruptionBudget;
  ReplicaSet: ReplicaSet;
  ResourceQuota: Core.ResourceQuota;
  Secret: Core.Secret;
  Service: Core.Service;
  StatefulSet: StatefulSet;
  StorageClass: StorageClass;
  ValidatingWebhookConfiguration: ValidatingWebhookConfiguration;
}

export type KnownKind = keyof Shapes;
export type ObjectOf<K extends KnownKind> = Omit<Shapes[K], keyof Identified> & Identified;
export type Pod = ObjectOf<'Pod'>;

/** Custom resources may reuse a built-in kind's name, as Longhorn's Node does; theirs is `Kind.group`. */
export function qualifiedKind({ kind, apiVersion = '' }: Pick<Identified, 'kind' | 'apiVersion'>): string {
  const group = apiVersion.includes('/') ? (apiVersion.split('/')[0] as string) : '';
  return group.includes('.') && !group.endsWith('.k8s.io') ? `${kind}.${group}` : kind;
}

export const isKind = <K extends KnownKind>(object: Identified, kind: K): object is ObjectOf<K> =>
  kind.startsWith(object.kind) && qualifiedKind(object) === kind;

/** The object as a finding names it, and as `State.findSubject` finds it. */
export const subjectFor = (object: Identified): Subject => ({
  kind: qualifiedKind(object),
  ...(object.metadata.namespace && { namespace: object.metadata.namespace }),
  name: object.metadata.name,
});

export const conditionText = ({ type, status, reason, message }: StatusCondition): string =>
  [type, status, reason, message].filter(Boolean).join(' ');

export function conditionOf(object: Pick<KubeObject, 'status'>, type: string): StatusCondition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}
