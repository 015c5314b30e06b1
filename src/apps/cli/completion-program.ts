import { Argument, type Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { type Finish, languageOption } from './options.js';

export function addCompletionCommands(program: Command, language: Language, finish: Finish): void {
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
    .action(async (shell: string, _: unknown, { args }: Command) =>
      finish((await import('./completion-command.js')).runCompletion(shell, args.slice(1), program, language)),
    );
}
