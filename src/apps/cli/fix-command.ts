import { builtInRules } from '../../engine/built-in.js';
import { ruleNamed } from '../../engine/rule-named.js';
import { applyFix, previewFix } from '../../repair/run/fix.js';
import { InputError } from '../../text/input-error.js';
import { parseDuration } from '../../text/time.js';
import { attend, type RepairFlags } from './operator.js';
import { loadOwnRules } from './own-rules.js';

export interface FixFlags extends RepairFlags {
  all?: boolean;
  apply?: boolean;
  removeFinalizer?: string[];
  wait?: string;
}

function waitOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const wait = /^0s?$/.test(typed) ? 0 : parseDuration(typed.replace(/^\d+$/, '$&s'));
  if (wait !== undefined) return wait;
  throw new InputError({
    en: `--wait cannot be "${typed}". Give a duration such as 30s or 5m.`,
    zh: `--wait 不能是“${typed}”。请给出时长，如 30s、5m。`,
  });
}

async function checkTarget(target: string | undefined, { all, yes, rules }: FixFlags): Promise<void> {
  if (target !== undefined && all)
    throw new InputError({ en: 'Give a finding or --all, not both.', zh: '诊断和 --all 只能二选一。' });
  if (target === undefined && yes && !all)
    throw new InputError({
      en: '--yes needs a finding or --all. Run "kubevet fix" to see what can be repaired.',
      zh: '使用 --yes 时必须指定诊断或 --all。可先运行 kubevet fix 查看能修复哪些问题。',
    });
  const known = builtInRules(await loadOwnRules(rules));
  if (target !== undefined) ruleNamed(target, known);
}

export async function runFix(target: string | undefined, flags: FixFlags): Promise<number> {
  await checkTarget(target, flags);
  const options = { target, finalizers: flags.removeFinalizer, wait: waitOf(flags.wait) };
  const unasked = target === undefined && !flags.all ? '--all --yes' : '--yes';
  return flags.apply
    ? attend(flags, 'result', (site, history, operator) => applyFix(site, history, operator, options), unasked)
    : attend(flags, 'preview', (site, history) => previewFix(site, history, options));
}
