import { Argument, type Command } from 'commander';
import { printable } from '../../../text/clean.js';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { type Finish, languageOption } from '../flags/options.js';
import { print } from '../terminal/console.js';

export function addCompletion(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  program
    .command('completion')
    .description(say({ en: "print the script for a shell's Tab key", zh: '输出 shell 的 Tab 补全脚本' }))
    // The command refuses another shell itself, in the user's language.
    .addArgument(
      new Argument('<shell>', say({ en: 'the one that you use', zh: '你使用的 shell' }))
        .choices(['bash', 'zsh', 'fish'])
        .argParser(String),
    )
    // The scripts give the words that have been typed, after "--".
    .allowExcessArguments()
    .addOption(languageOption(say))
    .action((shell: string, _: unknown, { args }: Command) =>
      finish(runCompletion(shell, args.slice(1), program, language)),
    );
}

/** Prints the shell's script or, given the words typed so far, what the last may become. */
async function runCompletion(
  shell: string,
  words: readonly string[],
  program: Command,
  language: Language,
): Promise<number> {
  const { SCRIPTS } = await import('../help/shell-scripts.js');
  const { completionsOf } = await import('../help/completions.js');
  if (!Object.hasOwn(SCRIPTS, shell))
    throw new InputError({
      en: `There is no completion for "${shell}". Choose bash, zsh or fish.`,
      zh: `不支持“${shell}”的补全。可选值：bash、zsh、fish。`,
    });
  if (!words.length) {
    print(SCRIPTS[shell] as string);
    return 0;
  }
  const { values, hasPaths } = completionsOf(words, program, language);
  const lines = values.map((pair) => pair.map((text) => printable(text).replace(/[\t\n]/g, ' ')).join('\t'));
  print([...lines, ...(hasPaths ? [':paths'] : []), ''].join('\n'));
  return 0;
}
