import type { LogRecord } from '../../model/record.js';
import { type Clock, elapsed, HOUR, MINUTE, parseTime, timeWithoutYear } from '../../text/time.js';
import type { Moment } from './moment.js';

/** How far a clock is ahead of UTC, in milliseconds. The two are equal where that is known. */
export interface Offset {
  least: number;
  most: number;
}

export const ANY_ZONE: Offset = { least: -12 * HOUR, most: 14 * HOUR };

/** The zones in use that are not whole hours. */
const BROKEN_HOURS = [-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75];
/** Neighbouring lines are seldom further apart than this. */
const GAP = MINUTE;
/** Every line of a log is stamped in the same way, so its first lines are enough. */
const LINES_LOOKED_INTO = 64;

const INNER_ZONED = /(?:time=|"(?:ts|time)": ?)\\*"?(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d))/;
const INNER_KLOG = / [IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d)\.\d/;

/** The offset of a real zone, if a local and a UTC time differ by nearly that. */
function zoneBetween(utc: number, local: number): number | undefined {
  const difference = elapsed(utc, local);
  const hours = Math.round(difference / (HOUR / 4)) / 4;
  const isZone = Number.isInteger(hours) ? hours >= -12 && hours <= 14 : BROKEN_HOURS.includes(hours);
  return isZone && Math.abs(difference - hours * HOUR) <= GAP ? hours * HOUR + 0 : undefined;
}

/** The time inside a line whose header is of the other sort: zoned in a syslog line, or klog's in a zoned one. */
function innerTime({ text, line, clock }: LogRecord): Moment | undefined {
  if (line > LINES_LOOKED_INTO || (clock && clock !== 'syslog')) return undefined;
  const start = text.slice(0, 200);
  if (clock) return { line, time: parseTime(INNER_ZONED.exec(start)?.[1] ?? '') };
  const [, month, day, time] = INNER_KLOG.exec(start) ?? [];
  return time ? { line, time: timeWithoutYear(Number(month), Number(day), time), clock: 'klog' } : undefined;
}

/** What a record shows of a clock's zone, by the second time within it or by the line before it. */
export function offsetShownBy(
  record: LogRecord,
  previous: Moment | undefined,
): { clock: Clock; offset: number } | undefined {
  const inner = innerTime(record);
  const other = inner?.time === undefined ? previous : inner;
  if (!other || !record.clock === !other.clock) return undefined;
  const [utc, local] = record.clock ? [other, record] : [record, other];
  const offset = zoneBetween(utc.time as number, local.time as number);
  return offset === undefined ? undefined : { clock: local.clock as Clock, offset };
}

/** The offsets that were seen often enough to be no accident. A change to summer time gives two. */
export function offsetFrom(counts: Record<number, number> = {}): Offset | undefined {
  const most = Math.max(...Object.values(counts));
  const seen = Object.entries(counts).flatMap(([offset, count]) => (count * 4 > most ? Number(offset) : []));
  return seen.length ? { least: Math.min(...seen), most: Math.max(...seen) } : undefined;
}
