import type { Command } from 'commander';
import { builtInRules } from '../../../engine/built-in.js';
import { renderRuleTable } from '../../../report/markdown.js';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { addCommonOptions, type CommonFlags, type Finish } from '../flags/options.js';
import { loadOwnRules } from '../flags/own-rules.js';
import { asJson } from '../output/reporting.js';
import { print, screenOptions } from '../terminal/console.js';

export function addRules(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  addCommonOptions(program.command('rules'), language)
    .description(say({ en: 'list every diagnosis', zh: '列出全部诊断' }))
    .action((flags: CommonFlags) => finish(runRules(flags)));
}

async function runRules({ output, lang, rules: paths }: CommonFlags): Promise<number> {
  const { summarise } = await import('../../../engine/describe/explain.js');
  const { renderRuleList } = await import('../../../report/terminal-rules.js');
  const rules = builtInRules(await loadOwnRules(paths))
    .allRules()
    .map((rule) => summarise(rule, lang));
  if (output === 'json') print(asJson(rules));
  else print(output === 'markdown' ? renderRuleTable(rules, lang) : renderRuleList(rules, lang, screenOptions()));
  return 0;
}
