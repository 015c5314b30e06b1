import { lstatSync } from 'node:fs';
import type { Reason } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { type Condition, obstacleTo } from '../conditions/index.js';
import { type FileState, fileState } from '../files.js';
import { changedSincePlan, changedSinceRepair, isSame } from '../objects.js';
import { commandLine, type Invocation, runProgram, USUAL_SECONDS } from '../programs.js';
import { Changed, Failed } from '../run/halt.js';
import type { Attempt, StepBase, StepKind } from './kind.js';

type Files = Record<string, FileState>;

/** A killed run may run it again, so that must be harmless unless `doneWhen` tells. */
export interface RunProgram extends StepBase, Invocation {
  kind: 'run-program';
  text: Reason;
  /** The files that it will change, create or remove, from `statesOf`. They are backed up, and undo restores them. */
  files?: Files | undefined;
  /** Some programs exit with 0 when they fail: these words in the output mean that it did. */
  failsOn?: string[] | undefined;
  doneWhen?: Condition | undefined;
  /** What restoring `files` does not undo. */
  lost?: Reason | undefined;
}

export const statesOf = (paths: readonly string[], stateOf = fileState): Files =>
  Object.fromEntries(paths.map((path) => [path, stateOf(path)]));

const differing = (files: Files): string[] =>
  Object.keys(files).filter((path) => !isSame(fileState(path), files[path]));

/** Where the program's result was never recorded, what changed while it may have run is taken for its work. */
function isOurs(path: string, { seconds = USUAL_SECONDS }: RunProgram, attempt: Attempt<Files, Files>): boolean {
  if (attempt.result) return isSame(fileState(path), attempt.result[path]);
  const changedAt = lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return changedAt <= attempt.begunAt + (seconds + 1) * SECOND;
}

export const runProgramStep: StepKind<RunProgram, Files, Files> = {
  name: 'run-program',
  scope: 'node',
  describe: (step) => ({ text: step.text, run: commandLine(step), lost: step.lost }),
  isDone: async ({ doneWhen }, { site }) => doneWhen !== undefined && !(await obstacleTo([doneWhen], site)),
  needsFinishing: ({ lost }) => lost !== undefined,
  async check({ files = {} }, _, hasBegun) {
    const [changed] = hasBegun ? [] : differing(files);
    if (changed) throw new Changed(changedSincePlan(changed));
  },
  backUp: async ({ files = {} }, { backups }) => statesOf(Object.keys(files), (path) => backups.keep(path)),
  async apply(step, { site }) {
    const output = await runProgram(step).finally(() => site.disconnect());
    const line = output.split('\n').find((one) => step.failsOn?.some((words) => one.includes(words)));
    if (line) throw new Failed({ en: `${step.argv[0]} failed: ${line}`, zh: `${step.argv[0]} 执行失败：${line}` });
    return statesOf(Object.keys(step.files ?? {}));
  },
  undoing({ files = {} }) {
    const targets = Object.keys(files);
    if (!targets.length) return undefined;
    return {
      how: 'restore',
      text: { en: `Restore ${targets.join(', ')}`, zh: `恢复 ${targets.join('、')}` },
      targets,
      async whatIsThere(step, attempt) {
        const changed = differing(attempt.backup);
        const foreign = changed.find((path) => !isOurs(path, step, attempt));
        return foreign ? changedSinceRepair(foreign) : changed.length ? 'ours' : 'original';
      },
      async restore(_, { backups, backup }) {
        for (const path of differing(backup)) backups.restore(path, backup[path] as FileState);
      },
    };
  },
};
