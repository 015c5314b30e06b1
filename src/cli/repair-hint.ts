import type { Report } from '../diagnosis/report.js';
import { REPAIR_WORDS } from '../report/repair-words.js';
import { Screen } from '../report/screen.js';
import { print, screenOptions } from './console.js';
import type { CommonFlags } from './options.js';

/** Ends a live report by pointing to `fix`, if a repair answers one of its findings. */
export async function hintAtRepair({ findings, language }: Report, { output }: CommonFlags): Promise<void> {
  const confirmed = findings.filter(({ status, confidence }) => status === 'current' && confidence === 'confirmed');
  if (output !== 'text' || !confirmed.length) return;
  const { REPAIRS } = await import('../repair/repairs/index.js');
  if (!confirmed.some(({ id }) => REPAIRS.some(({ ids }) => ids.includes(id)))) return;
  const screen = new Screen(screenOptions());
  screen.text('', REPAIR_WORDS[language].hint, screen.paint.bold);
  print(`\n${screen}`);
}
