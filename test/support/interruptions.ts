import { resolve } from 'node:path';
import { expect } from 'vitest';

/** Runs the cases that are too slow for every change. */
export const EXHAUSTIVE = Boolean(process.env.EXHAUSTIVE);

export const DIE_AT = resolve('test/support/die-at.cjs');

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Being killed before a change, or having the disks fill up at a write. */
export const interruption = (way, moment) => ({
  name: `${way}-${moment}`,
  env: { [way === 'killed' ? 'DIE_AT' : 'FULL_AT']: `${moment}` },
});

/** Whether a run was interrupted. One that was not must have made its changes, and a full disk must be named as the cause. */
export function wasInterrupted({ name, env }, { status, signal, stdout, stderr }) {
  if (status === 0 || (status === 1 && /not yet verified/i.test(stdout))) return false;
  if (env.DIE_AT) expect(signal || status, `${name}: ${stdout}${stderr}`).toBeOneOf(['SIGKILL', 137]);
  else expect([status, stdout + stderr], name).toEqual([2, expect.stringMatching(/Cannot write the journal.*ENOSPC/)]);
  return true;
}

/**
 * Calls `attempt` with one interruption after another; it tells whether its run was interrupted. With EXHAUSTIVE, or
 * without a `sample` of moments for each way, the moments count up until a run gets to its end.
 */
export async function atEachMoment(sample, attempt) {
  for (const way of ['killed', 'full']) {
    if (sample && !EXHAUSTIVE) {
      for (const moment of sample[way]) expect(await attempt(interruption(way, moment)), `${way} ${moment}`).toBe(true);
      continue;
    }
    let moment = 1;
    while (await attempt(interruption(way, moment))) moment++;
    // Even a repair of one step writes its run, its plan, the step's start and end, and its outcome.
    expect(moment).toBeGreaterThan(5);
    if (EXHAUSTIVE) console.log(`${expect.getState().currentTestName}: ${way} at each of ${moment - 1} moments`);
  }
}
