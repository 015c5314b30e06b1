import { type Finding, type Hop, isFault } from '../../model/report/report.js';
import type { Reason } from '../../text/input-error.js';

export interface Verdict {
  status: Hop['status'];
  reason: Reason;
}

const verdict =
  (status: Hop['status']) =>
  (en: string, zh: string): Verdict => ({ status, reason: { en, zh } });

export const ok = verdict('ok');
export const broken = verdict('broken');
export const unknown = verdict('unknown');

/** A hop with several ports or Services is as good as the worst of them. */
export function worstOf(verdicts: readonly Verdict[]): Verdict {
  const [worst] = (['broken', 'unknown', 'ok'] as const).flatMap((status) =>
    verdicts.filter((one) => one.status === status),
  );
  if (!worst)
    return unknown(
      'Not checked, since an earlier hop gives nothing to go on.',
      '前面的环节没有给出可供检查的对象，未检查。',
    );
  const alike = verdicts.filter(({ status }) => status === worst.status);
  const joined = (language: keyof Reason): string =>
    [...new Set(alike.map(({ reason }) => reason[language]))].slice(0, 3).join(' ');
  return { status: worst.status, reason: { en: joined('en'), zh: joined('zh') } };
}

/** A hop that one of these rules has found broken. Its title is already in the user's language. */
export function brokenBy(ids: readonly string[], findings: readonly Finding[]): Verdict | undefined {
  const found = findings.find((one) => ids.includes(one.id) && isFault(one) && one.confidence !== 'possible');
  return found && broken(`${found.title}.`, `${found.title}。`);
}
