import type { View } from '../../../model/objects/view.js';
import type { LogRecord, Subject } from '../../../model/record.js';
import { readRecords } from '../../../model/records/read-records.js';
import { objectOf, type Part } from './shape.js';
import { ageOf } from './values.js';

const SERIES = String.raw`\S+(?:\s+\(x\d+ over (?<span>[^)]+)\))?`;
/** It may be empty. Where the columns' spaces are lost, only the look of the word tells it from the message. */
const FROM = String.raw`(?<from>[^\s,]+(?=(?:, \S+)?(?:\t| {2}))|kubelet|[a-z]+[./-][a-z./-]+)(?:, \S+)?\s+`;
const DESCRIBED = new RegExp(
  String.raw`^(?<type>Normal|Warning)\s+(?<reason>\w+)\s+${SERIES}\s+(?:${FROM})?(?:(?<path>spec\.\w+\{[\w-]+\}): )?(?<message>.*)`,
);
const LISTED = /\s(?<type>Normal|Warning)\s+(?<reason>\w+)\s+[A-Za-z]+\/\S+\s+(?<message>.*)/;
/** What `-o wide` puts before a message, and after it. */
const WIDE_LEAD = /^(?:(spec\.\w+\{[\w-]+\})\s+)?([^\s,]+)(?:, \S+)?\s+/;
const WIDE_END = /\s(\d\w{1,7})\s+\d{1,9}\s+(\S{1,253}\.[0-9a-f]{16})(?:\s+\S+)?$/;
const ASSIGNED = /^Successfully assigned (?:[a-z0-9-]+\/)?(\S+) to /;

interface Told {
  about: Subject;
  type?: string | undefined;
  reason?: string | undefined;
  message: string;
  path?: string | undefined;
  from?: string | undefined;
  span?: string | undefined;
}

/** Rows of events, joined as the search for messages joins them where a terminal has wrapped them. */
function recordsIn(lines: readonly string[], firstLine: number): LogRecord[] {
  const records: LogRecord[] = [];
  readRecords({ text: lines.join('\n'), firstLine, place: {} }, (record) => records.push(record));
  return records;
}

/** An event has no name here. It gets one that is the same in a table and in a description, so that the two merge. */
function viewsOf(events: readonly [LogRecord, Told][], source: string): View[] {
  const seen = new Map<string, number>();
  return events.map(([{ line, age, count }, { about, type, reason, message, path, from, span }]) => {
    const words = `${about.kind}/${about.name} ${reason} ${message.replace(/\s+/g, '')}`;
    const key = `${about.namespace} ${words}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const event: Part<'Event'> = {
      involvedObject: { ...about, fieldPath: path },
      source: { component: from },
      ...{ type, reason, message, count },
    };
    const object = objectOf('Event', { name: `${words} ${seen.get(key)}`, namespace: about.namespace }, event);
    return { object, source, line, lastLine: line, ages: { first: ageOf(span), last: age } };
  });
}

/** The table that ends a description. `lines` follow its heading. */
export function describedEvents(lines: readonly string[], firstLine: number, about: Subject, source: string): View[] {
  const events: [LogRecord, Told][] = [];
  for (const record of recordsIn(lines, firstLine)) {
    if (record.form === 'prose' || record.text.startsWith('Events:')) break;
    const told = record.form === 'event' ? DESCRIBED.exec(record.text)?.groups : undefined;
    if (!told?.message) continue;
    // What was pasted here belongs to another pod.
    if ((ASSIGNED.exec(told.message)?.[1] ?? about.name) !== about.name) return [];
    events.push([record, { ...told, about, message: told.message }]);
  }
  return viewsOf(events, source);
}

/** The rows of `kubectl get events` and of `kubectl events`. */
export function listedEvents(
  lines: readonly string[],
  firstLine: number,
  { source, namespace: asked, isWide }: { source: string; namespace: string | undefined; isWide: boolean },
): View[] {
  const events = recordsIn(lines, firstLine).flatMap((record): [LogRecord, Told][] => {
    const { pod, node, object, namespace = asked } = record.place;
    const told = record.form === 'event' ? LISTED.exec(record.text)?.groups : undefined;
    const named = pod ? { kind: 'Pod', name: pod } : (object ?? (node && { kind: 'Node', name: node }));
    if (!told?.message || !named) return [];
    const about = {
      ...named,
      namespace: /^(?:Node|Namespace|PersistentVolume)$/.test(named.kind) ? undefined : namespace,
    };
    const [lead = '', path, from] = (isWide && WIDE_LEAD.exec(told.message)) || [];
    const [end = '', first] = (isWide && WIDE_END.exec(told.message.slice(-600))) || [];
    const message = told.message.slice(lead.length, told.message.length - end.length).trim();
    const span = first ?? / over (\w+)\)/.exec(record.text.slice(0, 120))?.[1];
    return [[record, { ...told, about, message, path, from, span }]];
  });
  return viewsOf(events, source);
}
