import { catalogue } from '../../rules/catalogue.generated.js';
import { isRule, type Rule } from '../../rules/rule.js';

/** The built-in rules with their code. The command's packed catalogue holds only their data. */
export const RULES_WITH_CODE: readonly Rule[] = catalogue.ids.map((_, number) => catalogue.load(number)).filter(isRule);
