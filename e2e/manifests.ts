import { IMAGE } from './lab.js';

const VERSIONS = {
  'apps/v1': 'Deployment StatefulSet DaemonSet',
  'batch/v1': 'Job CronJob',
  'networking.k8s.io/v1': 'Ingress IngressClass NetworkPolicy',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'policy/v1': 'PodDisruptionBudget',
  'storage.k8s.io/v1': 'StorageClass',
  'admissionregistration.k8s.io/v1': 'ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'cert-manager.io/v1': 'Certificate',
};

/** `name` may be `namespace/name`. */
export function manifest(kind, name, { metadata, ...rest } = {}) {
  const apiVersion = Object.keys(VERSIONS).find((version) => VERSIONS[version].split(' ').includes(kind)) ?? 'v1';
  const [own, namespace] = name.split('/').reverse();
  return { apiVersion, kind, metadata: { name: own, namespace, ...metadata }, ...rest };
}

export const shell = (script) => ({ command: ['sh', '-c', script] });
export const container = (more = {}) => ({ name: 'app', image: IMAGE, ...more });
const podSpec = (app, spec) => ({ terminationGracePeriodSeconds: 1, containers: [container(app)], ...spec });
const labelsOf = (name) => ({ app: name.split('/').at(-1) });

/** `app` is merged into its one container, and `spec` into its spec. */
export const pod = (name, app = {}, spec = {}) =>
  manifest('Pod', name, { metadata: { labels: labelsOf(name) }, spec: podSpec(app, spec) });

export const template = (name, app = {}, spec = {}) => ({
  metadata: { labels: labelsOf(name) },
  spec: podSpec(app, spec),
});

export const workload = (kind, name, app = {}, spec = {}, own = {}) =>
  manifest(kind, name, {
    spec: { selector: { matchLabels: labelsOf(name) }, template: template(name, app, spec), ...own },
  });

export const deployment = (...args) => workload('Deployment', ...args);

export const service = (name, spec = {}) =>
  manifest('Service', name, { spec: { selector: labelsOf(name), ports: [{ port: 8080 }], ...spec } });

export const claim = (name, spec = {}) =>
  manifest('PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec },
  });

/** A kind with any content, and no controller. */
export const customKind = (kind, group) =>
  manifest('CustomResourceDefinition', `${kind.toLowerCase()}s.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  });
