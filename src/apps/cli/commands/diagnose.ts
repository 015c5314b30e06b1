import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { coverageOf } from '../../../model/report/coverage.js';
import { chunksOfStandardInput } from '../../../sources/files/files.js';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { didYouMean } from '../../../text/nearest.js';
import { diagnose } from '../../diagnose/files.js';
import { addReportOptions, type Finish, isPlugin, type ReportFlags } from '../flags/options.js';
import { limitHeapWhenLarge } from '../heap-limit.js';
import { EXAMPLES, GETTING_STARTED } from '../help/help.js';
import { hintAtLiveRepair } from '../output/closing-notes.js';
import { preferencesOf, printReport } from '../output/reporting.js';
import { complain, isTerminal, tell } from '../terminal/console.js';
import { ProgressBar } from '../terminal/progress.js';
import { COMMAND_NAMES } from './names.js';

interface DiagnoseFlags extends ReportFlags {
  since?: string;
  namespace?: string;
  object?: string;
}

export function addDiagnose(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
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
    .option('--object <kind/name>', say({ en: 'only this object and what it depends on', zh: '只看该对象及其依赖' }))
    .option('-n, --namespace <name>', say({ en: 'only this namespace', zh: '只看该命名空间' }))
    .action((paths: string[], flags: DiagnoseFlags) => finish(runDiagnose(paths, flags, COMMAND_NAMES)));
  addReportOptions(diagnose, language).addHelpText('after', say(EXAMPLES));
}

/** A first word that is no file and looks like a command was meant as one. */
function rejectMistypedCommand(word: string | undefined, commands: readonly string[]): void {
  const hint = word && /^[a-z]+$/i.test(word) && !existsSync(word) ? didYouMean(word, commands) : undefined;
  if (hint?.en)
    throw new InputError({
      en: `"${word}" is neither a command nor a file.${hint.en}`,
      zh: `“${word}”既不是命令也不是文件。${hint.zh}`,
    });
}

async function runDiagnose(
  paths: readonly string[],
  flags: DiagnoseFlags,
  commands: readonly string[],
): Promise<number> {
  rejectMistypedCommand(paths[0], commands);
  const preferences = await preferencesOf(flags);
  if (!paths.length && isTerminal(0)) {
    tell(GETTING_STARTED[flags.lang]);
    return 2;
  }
  const names = paths.length ? [...new Set(paths)] : ['-'];
  if (names.includes('-') && isTerminal(0)) {
    tell(
      { en: 'Paste the output, then press Enter and Ctrl-D.\n', zh: '请粘贴内容，然后按回车，再按 Ctrl-D。\n' }[
        flags.lang
      ],
    );
  }
  const bar = new ProgressBar();
  const inputs = names.map((name) => (name === '-' ? { name: 'stdin', bytes: chunksOfStandardInput() } : name));
  const keeper = flags.output === 'html' ? new (await import('../output/rich-formats.js')).ContextKeeper() : undefined;
  const noteRead = limitHeapWhenLarge();
  const report = await diagnose(inputs, {
    ...preferences,
    since: flags.since,
    namespace: flags.namespace,
    object: flags.object,
    onScanned: keeper?.note,
    onProgress: (progress) => {
      noteRead(progress.bytes);
      bar.update(progress);
    },
  }).finally(() => bar.clear());

  const { failed, hasRead, isComplete } = coverageOf(report, ['stdin', ...names]);
  if (hasRead || flags.output !== 'text' || !failed.length) {
    const status = await printReport(keeper?.around(report) ?? report, flags, isComplete);
    hintAtLiveRepair(report, flags);
    if (hasRead || !failed.length) return status;
  }
  for (const { source, reason } of failed)
    complain(flags.lang === 'zh' ? `无法读取 ${source}：${reason}。` : `Cannot read ${source}: ${reason}.`);
  return 2;
}
