import { ago, object, pod, READY } from './objects.js';

/** A ready pod labelled with its name, whose container declares 8080. */
export const app = (
  name,
  container = {},
  { labels = {}, sidecars = [], state = READY, ip = '10.42.0.9', ...spec } = {},
) =>
  pod(name, state, {
    metadata: { labels: { app: name, ...labels } },
    spec: {
      containers: [{ name: 'app', image: 'app:1', ports: [{ containerPort: 8080 }], ...container }, ...sidecars],
      ...spec,
    },
    status: { podIP: ip, podIPs: [{ ip }] },
  });

export const service = (name, spec = {}) =>
  object('Service', name, {
    spec: {
      selector: { app: name },
      clusterIP: name === 'web' ? '10.43.0.7' : '10.43.0.99',
      ports: [{ port: 80, targetPort: 8080 }],
      ...spec,
    },
  });

/** By default it isolates web for ingress. */
export const policy = (spec, name = 'only') =>
  object('NetworkPolicy', name, {
    spec: { podSelector: { matchLabels: { app: 'web' } }, policyTypes: ['Ingress'], ...spec },
  });

export function ingress(routes, spec = {}) {
  const paths = Object.entries(routes).map(([path, name]) => ({
    path,
    pathType: 'Prefix',
    backend: { service: { name, port: { number: 80 } } },
  }));
  return object('Ingress', 'shop', { spec: { rules: [{ host: 'shop.example.com', http: { paths } }], ...spec } });
}

/** Whole lists, as a collector writes them, with an event that shows when. */
export function dumpOf(objects) {
  const all = [objects, object('Event', 'now', { involvedObject: {}, type: 'Normal', lastTimestamp: ago(0) })].flat(9);
  const kinds = [...new Set(all.map(({ kind }) => kind))];
  return kinds
    .map((kind) => JSON.stringify({ kind: `${kind}List`, items: all.filter((one) => one.kind === kind) }, null, 1))
    .join('\n');
}
