import type { Source } from '../model/entry.js';
import type { Report } from '../model/report/report.js';
import type { State } from '../model/state.js';
import type { Recogniser } from '../rules/rule.js';
import { builtInRules } from './built-in.js';
import { conclude, type Preferences } from './conclude.js';
import { type ReadOptions, read } from './reading.js';
import type { RuleSet } from './rule-set.js';

export interface RunOptions extends Preferences {
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
}

export interface Diagnosis {
  report: Report;
  /** What the report rests on, for a repair to plan from. */
  state: State;
}

/** The one way from evidence to a report: every command that diagnoses gives it a source. */
export async function run(
  source: Source,
  options: RunOptions & ReadOptions & { ruleSet?: RuleSet },
): Promise<Diagnosis> {
  const observer = { rules: options.ruleSet ?? builtInRules(options.rules), cutoff: options.cutoffs?.() };
  const reading = await read(source, observer, options);
  // Where the input holds no object, this says that the one asked for is not in it.
  if (!reading.weighState) options.narrow?.(reading.state);
  return { report: conclude(reading, options), state: reading.state };
}
