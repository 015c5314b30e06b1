import { type Collection, type Entry, type Gap, logSource, type Source } from '../model/entry.js';
import { addToState } from '../model/fill-state.js';
import type { Origin } from '../model/record.js';
import type { SourceRead } from '../model/report/report.js';
import { State } from '../model/state.js';
import type { Reason } from '../text/input-error.js';
import type { weighState } from './inspect/weigh-state.js';
import type { Observer } from './match/observe.js';
import type { Stream } from './match/tally.js';
import { TextIntake, type TextOptions } from './scan/text-intake.js';

/** All that a source emitted: its text as tallies, and the rest as state. */
export interface Reading {
  observer: Observer;
  streams: Stream[];
  state: State;
  collections: Collection[];
  /** Files of objects and certificates, which have no stream. */
  documents: SourceRead[];
  skipped: Gap[];
  /** Loaded only where there is state, since a paste must not wait for the code that checks it. */
  weighState?: typeof weighState;
}

export interface ReadOptions extends TextOptions {
  /** The time by which a lone certificate is judged. By default, now. */
  now?: Date | undefined;
}

const MOST_SKIPPED = 1000;

export const emptyReading = (observer: Observer, now = new Date()): Reading => ({
  observer,
  streams: [],
  state: new State(now.getTime()),
  collections: [],
  documents: [],
  skipped: [],
});

function addSkipped({ skipped }: Reading, source: string, reason: Reason): void {
  // A truncation fails the entry, the archive and its gzip in turn, and is one fact.
  const last = skipped.at(-1);
  if (last?.reason.en === reason.en && last.source.startsWith(`${source}/`)) skipped.pop();
  if (last?.reason.en === reason.en && last.source === source) return;
  if (skipped.length >= MOST_SKIPPED) skipped.pop();
  skipped.push({ source, reason });
}

async function addLog(text: TextIntake, origin: Origin, log: string): Promise<void> {
  await text.write(origin, new TextEncoder().encode(log));
  await text.end(origin);
}

function add(entry: Entry, reading: Reading, text: TextIntake): void | Promise<void> {
  switch (entry.type) {
    case 'expect':
      return text.expect(entry.bytes);
    case 'text':
      return text.write(entry.origin, entry.bytes);
    case 'text-end':
      return text.end(entry.origin);
    case 'document':
      return void reading.documents.push({ source: entry.source, lines: entry.lines });
    case 'collection':
      return void reading.collections.push(entry.collection);
  }
  addToState(reading.state, entry);
  switch (entry.type) {
    case 'skipped':
      return addSkipped(reading, entry.source, entry.reason);
    case 'start':
      return void reading.collections.push({ name: 'cluster', time: entry.time, isUtc: true });
    case 'host': {
      // A copy of a node's files may have been made long before it was read.
      const { name, time, services } = entry.host;
      return void (services !== 'unknown' && reading.collections.push({ name: `node ${name}`, time, isUtc: true }));
    }
    case 'log': {
      const { text: log, ...place } = entry.log;
      return addLog(
        text,
        { ...place, source: logSource(place), component: place.container, collection: 'cluster' },
        log,
      );
    }
    case 'service-log': {
      const { source, service: component, node } = entry;
      return addLog(text, { source, component, node, collection: `node ${node}` }, entry.text);
    }
  }
}

export async function read(source: Source, observer: Observer, options: ReadOptions = {}): Promise<Reading> {
  const reading = emptyReading(observer, options.now);
  const text = new TextIntake(observer, options);
  try {
    await source({ add: (entry) => add(entry, reading, text) });
    reading.streams = await text.finish();
  } finally {
    await text.close();
  }
  if (!reading.state.isEmpty) reading.weighState = (await import('./inspect/weigh-state.js')).weighState;
  return reading;
}
