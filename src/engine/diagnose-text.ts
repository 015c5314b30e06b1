import type { Report } from '../model/report/report.js';
import type { Recogniser } from '../rules/rule.js';
import { builtInRules } from './built-in.js';
import { conclude, type Preferences } from './conclude.js';
import { emptyReading } from './reading.js';
import { TextScan } from './scan/text-scan.js';

export interface TextOptions extends Preferences {
  /** The name shown beside evidence. */
  source?: string | undefined;
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
}

/** Diagnoses a paste. It does no I/O, and runs in a browser too. */
export function diagnoseText(text: string, options: TextOptions = {}): Report {
  const scan = new TextScan({ rules: builtInRules(options.rules) });
  const lines = text.includes('\n') ? text : text.replaceAll('\r', '\n');
  scan.add({ source: options.source ?? 'text' }, new TextEncoder().encode(lines));
  return conclude({ ...emptyReading(scan.observer), streams: scan.streams }, options);
}
