import { Command, CommanderError } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { VERSION } from '../../version.generated.js';
import { addDiagnose } from './commands/diagnose.js';
import { COMMAND_NAMES } from './commands/names.js';
import { reasonToShow } from './errors.js';
import { type Finish, isPlugin } from './flags/options.js';
import { refuseRepeatedFlags } from './flags/repeated-flags.js';
import { EXAMPLES, helpStyle, usageError } from './help/help.js';
import { complain, languageOf, print } from './terminal/console.js';

function createProgram(language: Language, finish: Finish, commands: readonly (typeof addDiagnose)[]): Command {
  const say = (text: Reason): string => text[language];
  const program = new Command(isPlugin() ? 'kubectl vet' : 'kubevet')
    .description(
      say({
        en: 'Tells you why a Kubernetes, Rancher, RKE2 or K3s cluster is broken.',
        zh: '找出 Kubernetes、Rancher、RKE2、K3s 集群故障的根因。',
      }),
    )
    .usage('[command] [options] [path...]')
    .exitOverride()
    .configureOutput({ writeOut: print, outputError: () => {}, getOutHasColors: () => false })
    .configureHelp(helpStyle(language))
    .helpOption('-h, --help', say({ en: 'show help', zh: '显示帮助' }))
    .helpCommand('help [command]', say({ en: 'show help for a command', zh: '显示某个命令的帮助' }))
    .version(VERSION, '-V, --version', say({ en: 'show the version', zh: '显示版本' }));

  for (const add of commands) add(program, language, finish);
  refuseRepeatedFlags(program);

  // The default command's options are what most people look for in the first help they see.
  return program.addHelpText('after', () => {
    const options =
      program.commands
        .find((one) => one.name() === (isPlugin() ? 'cluster' : 'diagnose'))
        ?.helpInformation()
        .split('\n\n')
        .find((part) => part.includes('--ignore'))
        ?.trimEnd() ?? '';
    return `\n${options.replace(/.*/, say({ en: 'Options for reading:', zh: '读取时的选项：' }))}\n${say(EXAMPLES)}`;
  });
}

/** Moves the command before any flags that came ahead of it, as in `kubevet --lang zh rules`. */
function commandFirst(args: readonly string[], program: Command): string[] {
  const takesValue = new Set(
    program.commands.flatMap(({ options }) => options.flatMap((one) => (one.required ? [one.short, one.long] : []))),
  );
  const at = args.findIndex((arg, i) => !arg.startsWith('-') && !takesValue.has(args[i - 1] ?? ''));
  const isCommand =
    at > 0 && !args.slice(0, at).includes('--') && program.commands.some((one) => one.name() === args[at]);
  return isCommand ? [args[at] as string, ...args.toSpliced(at, 1)] : [...args];
}

/**
 * Declaring every command would slow a paste, so a line that names none is given to the default command alone. False if
 * it asks for help or is wrong, since the answer to that must know them all.
 */
async function runAsDefault(args: readonly string[], language: Language, finish: Finish): Promise<boolean> {
  if (isPlugin() || args.some((arg) => COMMAND_NAMES.includes(arg))) return false;
  const program = createProgram(language, finish, [addDiagnose]);
  for (const command of [program, ...program.commands]) command.configureOutput({ writeOut: () => {} });
  try {
    await program.parseAsync(args, { from: 'user' });
    return true;
  } catch (error) {
    if (error instanceof CommanderError) return false;
    throw error;
  }
}

/** Runs a command line and returns its exit status. It never throws. */
export async function run(args: readonly string[]): Promise<number> {
  const language = languageOf(args);
  let status = 0;
  let helpCommand = 'kubevet --help';
  try {
    const finish: Finish = async (result) => {
      status = await result;
    };
    if (await runAsDefault(args, language, finish)) return status;
    const program = createProgram(language, finish, (await import('./commands/all.js')).COMMANDS);
    program.hook('preSubcommand', (_, command) => {
      if (command.name() !== 'diagnose') helpCommand = `${program.name()} ${command.name()} --help`;
    });
    await program.parseAsync(commandFirst(args, program), { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    complain((error instanceof CommanderError ? usageError(error, helpCommand) : reasonToShow(error))[language]);
    return 2;
  }
}
