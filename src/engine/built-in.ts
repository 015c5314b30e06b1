import { catalogue } from '#catalogue';
import type { Recogniser } from '../rules/rule.js';
import { RuleSet } from './rule-set.js';

let plain: RuleSet | undefined;

/** The built-in rules, with a team's own added. */
export function builtInRules(added: readonly Recogniser[] = []): RuleSet {
  if (added.length) return new RuleSet(catalogue, added);
  plain ??= new RuleSet(catalogue);
  return plain;
}
