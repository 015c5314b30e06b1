import { pointedAt } from '../../../engine/describe/connection-flags.js';
import type { Report } from '../../../model/report/report.js';
import { REPAIRED_ON } from '../../../repair/repairable.js';
import { Screen } from '../../../report/screen.js';
import type { ConnectFlags } from '../flags/connect-options.js';
import type { CommonFlags } from '../flags/options.js';
import { print, screenOptions } from '../terminal/console.js';

const en = {
  fix: 'This shows a repair, or says why one would not be safe. It changes nothing without --apply:',
  fixFromText: {
    node: 'kubevet repairs nothing from text. On the affected node, this looks at the live state and shows a repair if one is safe. It changes nothing without --apply:',
    cluster:
      'kubevet repairs nothing from text. With kubectl pointed at this cluster, this looks at the live state and shows a repair if one is safe. It changes nothing without --apply:',
  },
};

const zh: typeof en = {
  fix: '运行下面的命令可查看修复计划，或了解为何不宜自动修复；不加 --apply 不会做任何更改：',
  fixFromText: {
    node: 'kubevet 不会仅凭文本做修复。在出问题的节点上运行下面的命令，它会检查当前状态，并在安全时给出修复计划；不加 --apply 不会做任何更改：',
    cluster:
      'kubevet 不会仅凭文本做修复。让 kubectl 指向该集群后运行下面的命令，它会检查当前状态，并在安全时给出修复计划；不加 --apply 不会做任何更改：',
  },
};

const NOTES = { en, zh };

function printNote(text: string, command?: string): void {
  const screen = new Screen(screenOptions());
  screen.text('', text, screen.paint.bold);
  if (command) screen.command('  ', command);
  print(`\n${screen}`);
}

/** Ends a live report by pointing to `fix`, if a repair answers one of its findings. */
export function hintAtRepair({ findings }: Report, flags: CommonFlags & ConnectFlags): void {
  const { output, lang } = flags;
  const isRepairable = findings.some(
    ({ id, status, confidence }) => status === 'current' && confidence === 'confirmed' && REPAIRED_ON.has(id),
  );
  if (output === 'text' && isRepairable) printNote(NOTES[lang].fix, pointedAt('kubevet fix', flags));
}

/** Ends a report on text or a bundle by saying where `fix` can look at the first finding that it knows. */
export function hintAtLiveRepair({ findings }: Report, { output, lang }: CommonFlags): void {
  const first = findings.find(
    ({ id, status, confidence }) => status === 'current' && confidence !== 'possible' && REPAIRED_ON.has(id),
  );
  const place = first && REPAIRED_ON.get(first.id);
  if (output === 'text' && place)
    printNote(NOTES[lang].fixFromText[place], `${place === 'node' ? 'sudo ' : ''}kubevet fix ${first.id}`);
}
