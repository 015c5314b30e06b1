import type { Rule } from '../rules/rule.js';
import { InputError } from '../text/input-error.js';
import { didYouMean } from '../text/nearest.js';
import type { RuleSet } from './rule-set.js';

export function unknownId(id: string, ids: readonly string[]): InputError {
  const hint = didYouMean(id, ids);
  return new InputError({
    en: `There is no diagnosis "${id}".${hint.en} "kubevet rules" lists them all.`,
    zh: `没有名为“${id}”的诊断。${hint.zh}可用 kubevet rules 查看全部。`,
  });
}

/** `key` is an id, or a finding's key, which begins with one. */
export function ruleNamed(key: string, rules: RuleSet): Rule {
  const id = key.split(/[:@]/)[0] as string;
  const rule = rules.rule(id);
  if (rule) return rule;
  throw unknownId(
    id,
    rules.allRules().map((one) => one.id),
  );
}
