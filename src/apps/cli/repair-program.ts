import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { addConnectOptions } from './connect-options.js';
import type { FixFlags } from './fix-command.js';
import { addCommonOptions, type Finish, PLAIN_FORMATS, repeatable } from './options.js';
import type { UndoFlags } from './undo-command.js';

export function addRepairCommands(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const fix = program
    .command('fix')
    .description(say({ en: 'plan repairs; with --apply, make them', zh: '制定修复计划；加 --apply 才执行' }))
    .argument('[id|key]', say({ en: 'repair this finding and its causes', zh: '修复该项诊断及其根因' }))
    .option('--all', say({ en: 'repair all that can be', zh: '修复所有能修复的问题' }))
    .option('--apply', say({ en: 'make the changes, after asking', zh: '确认后执行更改' }))
    .option('-y, --yes', say({ en: 'do not ask; needs a finding or --all', zh: '不再询问；须指定诊断或 --all' }))
    .option(
      '--remove-finalizer <name>',
      say({ en: 'allow this finalizer to be removed from what is stuck', zh: '允许从卡住的对象上移除该 finalizer' }),
      repeatable,
    )
    .option(
      '--wait <duration>',
      say({ en: 'for a repair to show; 90s by default', zh: '等待修复生效的时长，默认 90s' }),
    )
    .option('--no-node', say({ en: 'leave this machine out, even if it is a node', zh: '即使本机是节点也不处理本机' }))
    .action(async (target: string | undefined, flags: FixFlags) =>
      finish((await import('./fix-command.js')).runFix(target, flags)),
    );
  const undo = program
    .command('undo')
    .description(say({ en: 'revert a run of fix', zh: '撤销某一次 fix 所做的更改' }))
    .argument('[run]', say({ en: 'its number; by default the last', zh: '运行编号，默认为最近一次' }))
    .option('--list', say({ en: 'list past runs', zh: '列出历次运行' }))
    .option('-y, --yes', say({ en: 'do not ask', zh: '不再询问' }))
    .option('--no-node', say({ en: 'leave this machine out, even if it is a node', zh: '即使本机是节点也不处理本机' }))
    .action(async (run: string | undefined, flags: UndoFlags) =>
      finish((await import('./undo-command.js')).runUndo(run, flags)),
    );
  for (const command of [fix, undo]) addCommonOptions(addConnectOptions(command, language), language, PLAIN_FORMATS);
}
