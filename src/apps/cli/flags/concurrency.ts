import { InputError } from '../../../text/input-error.js';

/** The value of `--concurrency`. */
export function concurrencyOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= 64) return Number(typed);
  throw new InputError({
    en: `--concurrency cannot be "${typed}". Give a number from 1 to 64.`,
    zh: `--concurrency 不能是“${typed}”。请给出 1 到 64 之间的整数。`,
  });
}
