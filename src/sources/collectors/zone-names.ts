import { HOUR } from '../../text/time.js';

/** Hours ahead of UTC, for the letters that the tz database gives its zones. Some are shared. */
const HOURS: Record<string, number[]> = {
  ...{ UTC: [0], GMT: [0], WET: [0], WEST: [1], BST: [1], CET: [1], CEST: [2], EET: [2], EEST: [3], MSK: [3] },
  ...{ WAT: [1], CAT: [2], SAST: [2], EAT: [3], IDT: [3], IST: [1, 2, 5.5], PKT: [5], WIB: [7], HKT: [8] },
  ...{ JST: [9], KST: [9], AWST: [8], ACST: [9.5], ACDT: [10.5], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13] },
  ...{ AST: [-4], ADT: [-3], EST: [-5], EDT: [-4], CST: [-6, -5, 8], CDT: [-5, -4], MST: [-7], MDT: [-6] },
  ...{ PST: [-8, 8], PDT: [-7], AKST: [-9], AKDT: [-8], HST: [-10] },
};

/** How far ahead of UTC a machine may be, by what `date` printed on it. */
export function offsetsNamedIn(date: string): number[] | undefined {
  const [, letters = '', sign, hours, minutes = 0] =
    /\d:\d\d:\d\d(?: [AP]M)? (?:([A-Z]{3,4})\b|([+-])(\d\d):?(\d\d)?)/.exec(date) ?? [];
  if (sign) return [Number(`${sign}1`) * (Number(hours) + Number(minutes) / 60) * HOUR];
  if (letters === 'CST' && /[年月]/.test(date)) return [8 * HOUR];
  return Object.hasOwn(HOURS, letters) ? HOURS[letters]?.map((count) => count * HOUR) : undefined;
}
