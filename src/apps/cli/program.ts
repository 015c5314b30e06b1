import { Command, CommanderError } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { VERSION } from '../../version.generated.js';
import { complain, languageOf, print } from './console.js';
import { type DiagnoseFlags, runDiagnose } from './diagnose-command.js';
import { reasonToShow } from './errors.js';
import { EXAMPLES, helpStyle, usageError } from './help.js';
import { addReportOptions, type Finish, isPlugin } from './options.js';
import { addOtherCommands } from './other-commands.js';
import { refuseRepeatedFlags } from './repeated-flags.js';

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

  const diagnose = program
    .command('diagnose', { isDefault: !isPlugin() })
    .description(
      say({
        en: `read files, folders, archives or a pipe${isPlugin() ? '' : ' (the default)'}`,
        zh: `读取文件、目录、压缩包或管道输入${isPlugin() ? '' : '（默认命令）'}`,
      }),
    )
    .argument('[path...]', say({ en: 'what to read; "-" is standard input', zh: '要读取的内容；“-”表示标准输入' }))
    .option(
      '--since <when>',
      say({
        en: 'only the last 30m, 2h or 1d of the input, or from a time on',
        zh: '只看输入中最后 30m、2h、1d 的内容，或某个时间之后的内容',
      }),
    )
    .action((paths: string[], flags: DiagnoseFlags) =>
      finish(runDiagnose(paths, flags, [...program.commands.map((one) => one.name()), 'help'])),
    );
  addReportOptions(diagnose, language).addHelpText('after', say(EXAMPLES));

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

/** Runs a command line and returns its exit status. It never throws. */
export async function run(args: readonly string[]): Promise<number> {
  const language = languageOf(args);
  let status = 0;
  let helpCommand = 'kubevet --help';
  try {
    const finish: Finish = async (result) => {
      status = await result;
    };
    const program = createProgram(language, finish);
    addOtherCommands(program, language, finish);
    refuseRepeatedFlags(program);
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
