import type { Origin } from '../../model/record.js';
import { parseTime } from '../../text/time.js';

export interface ExportedLine {
  text: string;
  time: number | undefined;
  place: Pick<Origin, 'node' | 'namespace' | 'pod' | 'container' | 'component'>;
}

/** Their names in the defaults of Promtail and Alloy, Fluent Bit and Fluentd, Filebeat, Vector and OpenTelemetry. */
const FIELDS = {
  node: 'node node_name nodename k8s_node_name kubernetes.host kubernetes.node.name kubernetes.pod_node_name hostname _HOSTNAME host.name host',
  namespace: 'namespace k8s_namespace_name kubernetes.namespace_name kubernetes.namespace kubernetes.pod_namespace',
  pod: 'pod k8s_pod_name kubernetes.pod_name kubernetes.pod.name',
  container: 'container k8s_container_name kubernetes.container_name kubernetes.container.name',
  unit: 'unit systemd_unit _SYSTEMD_UNIT SYSTEMD_UNIT systemd.unit',
  text: 'log message MESSAGE msg body',
};
const NAME = /^[a-z0-9][a-z0-9.-]{0,252}$/;

/** A dotted name may be one key, or a path of them. */
function textAt(fields: unknown, names: string): string | undefined {
  const at = (value: unknown, key: string): unknown => (value as Record<string, unknown> | null | undefined)?.[key];
  for (const name of names.split(' ')) {
    const value = at(fields, name) ?? name.split('.').reduce(at, fields);
    if (typeof value === 'string') return value;
  }
  return undefined;
}

export function placeOf(labels: unknown): ExportedLine['place'] {
  const [node, namespace, pod, container, unit] = (['node', 'namespace', 'pod', 'container', 'unit'] as const).map(
    (field) => {
      const name = textAt(labels, FIELDS[field])?.toLowerCase();
      return name && NAME.test(name) ? name : undefined;
    },
  );
  return { node, namespace, pod: namespace && pod, container, component: container ?? unit?.replace(/\.service$/, '') };
}

/** Loki counts nanoseconds. */
export const timeOf = (stamp: unknown): number | undefined =>
  /^\d{19}$/.test(String(stamp))
    ? Number(String(stamp).slice(0, 13))
    : parseTime(typeof stamp === 'string' ? stamp : '');

/** A document of Elasticsearch, or a line of logcli or Grafana. Undefined if it holds no message. */
export function lineOf(document: unknown): ExportedLine | undefined {
  const { _source, labels, fields } = (document ?? {}) as Record<string, unknown>;
  const text = _source ? textAt(_source, FIELDS.text) : textAt(document, 'line');
  const time = timeOf(textAt(_source ?? document, '@timestamp timestamp time'));
  return text === undefined ? undefined : { text, time, place: placeOf(_source ?? labels ?? fields) };
}
