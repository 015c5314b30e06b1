import type { Distro } from '../../model/distro.js';
import type { Facts, Finding, Kind } from '../../model/report/report.js';
import type { Rule } from '../../rules/rule.js';
import { fillText } from '../../rules/template.js';
import type { Language } from '../../text/language.js';
import type { RuleSet } from '../rule-set.js';
import { nextSteps, say } from './advice.js';
import { causesOf } from './describe.js';

export interface RuleSummary {
  id: string;
  kind: Kind;
  title: string;
}

/** What a rule says when no fact is known. */
export interface Explanation
  extends RuleSummary,
    Pick<Finding, 'explanation' | 'likelyCauses' | 'next' | 'avoid' | 'references'> {
  /** The patterns that it recognises. */
  messages: string[];
}

export function summarise({ id, kind, title }: Rule, language: Language): RuleSummary {
  return { id, kind, title: fillText(title[language], {}) };
}

export function explainRule(rule: Rule, rules: RuleSet, language: Language, distro?: Distro): Explanation {
  const facts: Facts = { ...rule.otherwise, ...(distro && { distro }) };
  const machineDistro = distro === 'rancher-docker' ? undefined : distro;
  return {
    ...summarise(rule, language),
    explanation: say(rule.explanation, facts, language).join('\n\n'),
    messages: [...new Set(rule.messages.map((message) => (typeof message === 'string' ? message : message.match)))],
    likelyCauses: causesOf(rule, rules, language),
    next: nextSteps(rule, facts, { language, distro, machineDistro }),
    avoid: say(rule.avoid ?? [], facts, language),
    references: [...rule.references],
  };
}
