import { builtInRules } from '../../engine/built-in.js';
import { conclude, type Preferences } from '../../engine/conclude.js';
import { weighState } from '../../engine/inspect/weigh-state.js';
import { emptyReading } from '../../engine/reading.js';
import { TextScan } from '../../engine/scan/text-scan.js';
import { addToState } from '../../model/fill-state.js';
import type { Report } from '../../model/report/report.js';
import type { Recogniser } from '../../rules/rule.js';
import { LONGEST_TRANSCRIPT, MARKED_WITHIN, mayHoldOutput } from '../../sources/transcripts/marks.js';
import { READERS_WITH_OBJECTS } from '../../sources/transcripts/objects.js';
import { readTranscript } from '../../sources/transcripts/transcript.js';

export interface TextOptions extends Preferences {
  /** The name shown beside evidence. */
  source?: string | undefined;
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
}

/** Diagnoses a paste. It does no I/O, and runs in a browser too. */
export function diagnoseText(text: string, options: TextOptions = {}): Report {
  const scan = new TextScan({ rules: builtInRules(options.rules) });
  const origin = { source: options.source ?? 'text' };
  const lines = text.includes('\n') ? text : text.replaceAll('\r', '\n');
  scan.add(origin, new TextEncoder().encode(lines));
  const reading = { ...emptyReading(scan.observer), streams: scan.streams };
  const entries = mayHoldOutput(lines.slice(0, MARKED_WITHIN))
    ? readTranscript(lines.slice(0, LONGEST_TRANSCRIPT), origin, undefined, READERS_WITH_OBJECTS)
    : [];
  for (const entry of entries) addToState(reading.state, entry);
  return conclude(reading.state.isEmpty ? reading : { ...reading, weighState }, options);
}
