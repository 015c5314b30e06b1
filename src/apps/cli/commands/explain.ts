import type { Command } from 'commander';
import { builtInRules } from '../../../engine/built-in.js';
import { ruleNamed } from '../../../engine/rule-named.js';
import { renderExplanationMarkdown } from '../../../report/markdown.js';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { addCommonOptions, type CommonFlags, type Finish } from '../flags/options.js';
import { loadOwnRules } from '../flags/own-rules.js';
import { asJson } from '../output/reporting.js';
import { print, screenOptions } from '../terminal/console.js';

export function addExplain(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  addCommonOptions(program.command('explain'), language)
    .description(say({ en: 'say what a diagnosis means, and what to do', zh: '说明某个诊断的含义和处理办法' }))
    .argument('<id>', say({ en: 'such as network/ip-range-exhausted', zh: '例如 network/ip-range-exhausted' }))
    .action((id: string, flags: CommonFlags) => finish(runExplain(id, flags)));
}

async function runExplain(key: string, { output, lang, distro, rules: paths }: CommonFlags): Promise<number> {
  const { explainRule } = await import('../../../engine/describe/explain.js');
  const { renderExplanation } = await import('../../../report/terminal-rules.js');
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
