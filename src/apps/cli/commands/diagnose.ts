import type { Command } from 'commander';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { addReportOptions, type Finish } from '../flags/options.js';
import { EXAMPLES } from '../help/help.js';
import { type DiagnoseFlags, runDiagnose } from '../run-diagnose.js';
import { isPlugin } from './names.js';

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
    .action((paths: string[], flags: DiagnoseFlags) => finish(runDiagnose(paths, flags)));
  addReportOptions(diagnose, language).addHelpText('after', say(EXAMPLES));
}
