import type { Command } from 'commander';
import { InputError, type Reason } from '../../../text/input-error.js';

const ONE_AT_A_TIME: Reason = { en: 'Give one, or run the command once for each.', zh: '请只给一个，或分别运行。' };
const ALL_NAMESPACES: Reason = {
  en: 'Run the command once for each, or leave it out to check every namespace.',
  zh: '请分别运行，或去掉该选项以检查全部命名空间。',
};

/** Commander keeps only the last value of a flag, and the report would pass for one on all of them. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let first: { typed: string; value: unknown } | undefined;
    command.on(`option:${option.name()}`, (typed: string) => {
      const value = command.getOptionValue(option.attributeName());
      first ??= { typed, value };
      if (Array.isArray(value) || value === first.value) return;
      const way = option.long === '--namespace' ? ALL_NAMESPACES : ONE_AT_A_TIME;
      throw new InputError({
        en: `${option.long} takes one value, but was given "${first.typed}" and "${typed}". ${way.en}`,
        zh: `${option.long} 只能有一个取值，但同时给了“${first.typed}”和“${typed}”。${way.zh}`,
      });
    });
  }
  command.commands.forEach(refuseRepeatedFlags);
}
