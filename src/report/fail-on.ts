import { CONFIDENCES } from '../engine/match/tally.js';
import type { Confidence, Kind, Report } from '../model/report/report.js';

/** The gravest comes first, as the surest does in `CONFIDENCES`. */
export const GRAVITIES: readonly Kind[] = ['cause', 'symptom', 'risk'];

/** A kind or a confidence also stands for all that come before it. */
export type Threshold = Kind | Confidence | 'never';

/** The levels down to the lowest that is named, or down to `usual` if none is. */
function downTo<Level extends Threshold>(levels: readonly Level[], named: readonly Threshold[], usual: Level): Level[] {
  const lowest = levels.findLast((level) => named.includes(level)) ?? usual;
  return levels.slice(0, levels.indexOf(lowest) + 1);
}

/** Whether a current finding reaches the thresholds. Without any, this is `hasFault`. */
export function reaches({ findings }: Report, thresholds: readonly Threshold[] = []): boolean {
  const kinds = thresholds.includes('never') ? [] : downTo(GRAVITIES, thresholds, 'symptom');
  const confidences = downTo(CONFIDENCES, thresholds, 'possible');
  return findings.some(
    ({ status, kind, confidence }) => status === 'current' && kinds.includes(kind) && confidences.includes(confidence),
  );
}
