import { builtInRules } from '../../engine/built-in.js';
import { explainRule, summarise } from '../../engine/describe/explain.js';
import { ruleNamed } from '../../engine/rule-named.js';
import { renderExplanationMarkdown, renderRuleTable } from '../../report/markdown.js';
import { renderExplanation, renderRuleList } from '../../report/terminal-rules.js';
import { print, screenOptions } from './console.js';
import type { CommonFlags } from './options.js';
import { loadOwnRules } from './own-rules.js';
import { asJson } from './reporting.js';

export async function runExplain(key: string, { output, lang, distro, rules: paths }: CommonFlags): Promise<number> {
  const rules = builtInRules(await loadOwnRules(paths));
  const explanation = explainRule(ruleNamed(key, rules), rules, lang, distro);
  if (output === 'json') print(asJson(explanation));
  else
    print(
      output === 'markdown'
        ? renderExplanationMarkdown(explanation, lang)
        : renderExplanation(explanation, lang, screenOptions()),
    );
  return 0;
}

export async function runRules({ output, lang, rules: paths }: CommonFlags): Promise<number> {
  const rules = builtInRules(await loadOwnRules(paths))
    .allRules()
    .map((rule) => summarise(rule, lang));
  if (output === 'json') print(asJson(rules));
  else print(output === 'markdown' ? renderRuleTable(rules, lang) : renderRuleList(rules, lang, screenOptions()));
  return 0;
}
