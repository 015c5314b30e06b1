import { Command, CommanderError } from 'commander';
import { InputError, type Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { VERSION } from '../../version.generated.js';
import { COMMANDS } from './commands/all.js';
import { isPlugin } from './commands/names.js';
import type { Finish } from './flags/options.js';
import { refuseRepeatedFlags } from './flags/repeated-flags.js';
import { EXAMPLES, helpStyle, usageError } from './help/help.js';
import { print } from './terminal/console.js';

function createProgram(language: Language, finish: Finish): Command {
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

  for (const add of COMMANDS) add(program, language, finish);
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

/** Runs a command line and returns its exit status. */
export async function runProgram(args: readonly string[], language: Language): Promise<number> {
  let status = 0;
  let helpCommand = 'kubevet --help';
  const program = createProgram(language, async (result) => {
    status = await result;
  });
  program.hook('preSubcommand', (_, command) => {
    if (command.name() !== 'diagnose') helpCommand = `${program.name()} ${command.name()} --help`;
  });
  try {
    await program.parseAsync(commandFirst(args, program), { from: 'user' });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    throw new InputError(usageError(error, helpCommand));
  }
}
