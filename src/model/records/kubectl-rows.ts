import { parseDuration } from '../../text/time.js';
import { kindNamed, placeOfObject } from '../objects/kinds.js';
import type { Place, Severity } from '../record.js';

export interface Row {
  form: 'event' | 'row' | 'state';
  place: Place;
  count: number;
  severity?: Severity | undefined;
  age?: number | undefined;
}

// Rows are known by their shape, because pastes lose both their header and their column widths.
const AGE = String.raw`(?:\d{1,4}[smhdy]){1,2}|<unknown>|<invalid>`;
const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
const SERIES = String.raw`(?:\s+\(x(?<count>\d{1,9}) over [^)]{1,20}\))?`;
const EVENT_SHAPES = [
  // kubectl describe
  String.raw`^(?<type>Normal|Warning)\s+\w+\s+(?<age>${AGE})${SERIES}(?:\s+kubelet, (?<node>${NAME}))?(?:\s|$)`,
  // kubectl get events, and kubectl events
  String.raw`^(?:(?<namespace>${NAME})\s+)?(?<age>${AGE})${SERIES}\s+(?<type>Normal|Warning)\s+\w+(?:\s+(?<kind>[A-Za-z]+)/(?<name>\S+))?(?:\s|$)`,
  // kubectl describe before 1.8
  String.raw`^(?:${AGE})\s+(?<age>${AGE})\s+(?<count>\d{1,9})\s.{0,200}?\s(?<type>Normal|Warning)\s`,
].map((shape) => new RegExp(shape));
const WIDE_EVENT_COUNT = /\s\d\w{1,7}\s+(\d{1,9})\s+\S{1,253}\.[0-9a-f]{16}$/;
const READY_COUNT = /\s\d+\/\d+\s/;
const POD_ROW = new RegExp(
  String.raw`^(?:(?<namespace>${NAME})\s+)?(?:pod/)?(?<pod>${NAME})\s+\d+/\d+\s+[A-Z][\w:/]+\s+\d+(?:\s+\([^)]{1,20}\))?(?:\s+(?:${AGE})(?:\s+(?:<none>|[\da-f.:]+)\s+(?<node>${NAME}))?)?(?:\s|$)`,
);
const NODE_ROW = new RegExp(String.raw`^(?:node/)?(${NAME})\s+(?:Ready|NotReady|Unknown)(?:,\w+)?\s+\S+\s+\S*\d`);
const NAMESPACE_ROW = new RegExp(String.raw`^(?:namespace/)?(${NAME})\s+(?:Active|Terminating)\s+(?:${AGE})$`);
const CONDITION_ROW = /^[A-Z][A-Za-z]+\s+(?:True|False|Unknown)(?:\s|$)/;
/** `kubeadm certs check-expiration`, and `certificate check --output table` of K3s and RKE2. */
const CERTIFICATE_ROW = /^[\w.-]{1,80}\s[^"=]{0,300}?\b[A-Z][a-z]{2} \d\d?, \d{4} \d\d:\d\d UTC\s/;
const OTHER_ROW = new RegExp(String.raw`^[a-z0-9][\w./:-]*\s(?:.{0,400}\s)?(?:${AGE})$`);

/** Reads a row of `kubectl get`, or of the events and conditions of `kubectl describe`. */
export function parseRow(line: string): Row | undefined {
  // A shape takes longer to compile than a paste takes to read, so each waits for a line with its words.
  if (line.charCodeAt(0) > 0x7f) return undefined;
  const holds = (...words: string[]): boolean => words.some((word) => line.includes(word));
  for (const shape of holds('Normal', 'Warning') ? EVENT_SHAPES : []) {
    const event = shape.exec(line)?.groups;
    if (event) return eventRow(line, event);
  }
  const pod = READY_COUNT.test(line) && POD_ROW.exec(line)?.groups;
  if (pod) return { form: 'row', count: 1, place: { pod: pod.pod, namespace: pod.namespace, node: pod.node } };
  const node = holds('Ready', 'Unknown') && NODE_ROW.exec(line)?.[1];
  if (node) return { form: 'row', count: 1, place: { node } };
  const namespace = holds('Active', 'Terminating') && NAMESPACE_ROW.exec(line)?.[1];
  if (namespace) return { form: 'row', count: 1, place: placeOfObject('Namespace', namespace, undefined) };
  if (holds('True', 'False', 'Unknown') && CONDITION_ROW.test(line)) return { form: 'state', count: 1, place: {} };
  const isRow = !holds(': ') && ((holds(' UTC') && CERTIFICATE_ROW.test(line)) || OTHER_ROW.test(line));
  return isRow ? { form: 'row', count: 1, place: {} } : undefined;
}

function eventRow(line: string, event: Record<string, string | undefined>): Row {
  const { kind, name, namespace, node } = event;
  return {
    form: 'event',
    place: kind && name ? placeOfObject(kindNamed(kind) ?? kind, name, namespace) : { namespace, node },
    count: Math.max(1, Number(event.count ?? WIDE_EVENT_COUNT.exec(line.slice(-320))?.[1] ?? 1)),
    severity: event.type === 'Warning' ? 'warning' : 'info',
    age: parseDuration(event.age ?? ''),
  };
}
