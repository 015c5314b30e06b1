import { expect } from 'vitest';
import { atEachMoment, EXHAUSTIVE, interruption, range } from '../test/support/interruptions.js';
import { outcomeOf, repairer } from './repairing.js';

/** The time that a test of every moment may take. */
export const SWEEP = { timeout: EXHAUSTIVE ? 7_200_000 : 300_000 };

export const succeeds = (report, label = '') =>
  expect(report.status, `${label} ${report.stdout}${report.stderr}`).toBe(0);

/** Of a repair through the API. The first two moments are before the plan is recorded, and the same for every repair. */
export const momentsOf = (steps, first = 3) => [
  ...range(first, 3 + 3 * steps).map((moment) => interruption('killed', moment)),
  ...range(first, 3 + 2 * steps).map((moment) => interruption('full', moment)),
];

export const withSequels = (moments, sequels = ['finish', 'undo']) =>
  moments.flatMap((at) => sequels.map((next) => ({ at, next, name: `${next}-${at.name}` })));

/**
 * Interrupts a repair that can be undone, and undoes it; then interrupts it there again, finishes it, and undoes that.
 * `expectBroken` and `expectCured` look at the lab. Without EXHAUSTIVE, the two sequels take turns.
 */
export function finishOrUndo(lab, name, { words, sample, expectBroken, expectCured }) {
  let turn = 0;
  return atEachMoment(sample, async (at) => {
    for (const sequel of EXHAUSTIVE ? ['undo', 'finish'] : [turn++ % 2 ? 'undo' : 'finish']) {
      const label = `${name}-${at.name}-${sequel}`;
      const kubevet = repairer(lab, label);
      const wasInterrupted = await kubevet.interrupted(at, ...words);
      if (sequel === 'finish') {
        succeeds(await kubevet.fix(...words), label);
        await expectCured(label);
      }
      succeeds(await kubevet.undo(), label);
      await expectBroken(label);
      if (!wasInterrupted) return false;
    }
    return true;
  });
}

/** Where undo has nothing to put back, it is tried on a copy of the journal, and the run itself is finished. */
export async function undoCopy(lab, kubevet, flags) {
  const copy = `${kubevet.folder}-copy`;
  await lab.sh(`cp -a ${kubevet.folder} ${copy}`);
  const report = await repairer(lab, copy, flags).undo();
  succeeds(report, copy);
  await lab.sh(`rm -r ${copy}`);
  return report;
}

/** Interrupts a repair that cannot be undone. `makeFault` is called before each run. */
export function finish(lab, name, { words, sample, makeFault, expectCured }) {
  return atEachMoment(sample, async (at) => {
    const label = `${name}-${at.name}`;
    const kubevet = repairer(lab, label);
    await makeFault(label);
    const wasInterrupted = await kubevet.interrupted(at, ...words);
    await undoCopy(lab, kubevet);
    await expectCured(kubevet, label);
    return wasInterrupted;
  });
}

/** Runs fix with its journal on a disk that has only `pages` free, and gives a repairer once there is room again. */
export async function fixOnFullDisk(lab, name, pages, complaint, ...words) {
  const disk = `/run/full-${name}`;
  await lab.sh(
    `mkdir ${disk}; mount -t tmpfs -o size=64k tmpfs ${disk}; head -c ${(16 - pages) * 4}K /dev/zero >${disk}/filler`,
  );
  const kubevet = repairer(lab, `${disk}/state`);
  expect(outcomeOf(await kubevet.fix(...words))).toEqual([2, expect.stringMatching(complaint)]);
  await lab.sh(`mount -o remount,size=256m ${disk}`);
  return kubevet;
}

/** Runs `work` while `folder`, with all that it holds, is on a disk that has no room left. */
export async function withFullFolder(lab, folder, work) {
  await lab.sh(`cp -a ${folder} /run/held; mount -t tmpfs tmpfs ${folder}; cp -a /run/held/. ${folder}; rm -r /run/held
    mount -o remount,size=$(du -sk ${folder} | cut -f1)k ${folder}`);
  try {
    await work();
  } finally {
    await lab.sh(`mount -o remount,size=16m ${folder}`);
  }
}
