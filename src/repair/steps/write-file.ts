import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { discardDraft, type FileState, fileState, hashOf, removeFile, replaceFile } from '../files.js';
import { changedSincePlan, changedSinceRepair, isSame } from '../objects.js';
import { Changed } from '../run/halt.js';
import { diffOf } from '../text-diff.js';
import type { StepBase, StepKind } from './kind.js';

export interface WriteFile extends StepBase {
  kind: 'write-file';
  path: string;
  before: FileState;
  /** In base64. Without it, the file is removed. */
  content?: string | undefined;
  /** Of a new file. One that exists keeps its mode and owner. */
  mode: number;
  diff?: string | undefined;
}

export interface WriteOptions {
  /** Of a new file; 0o600 by default. */
  mode?: number;
  /** Shows no diff. */
  isSecret?: boolean;
}

/** The step that gives a file this content. A link stays, and what it points to is written. */
export function writing(given: string, content: string | Buffer, options: WriteOptions = {}): WriteFile {
  const { mode = 0o600, isSecret } = options;
  const path = existsSync(given) ? realpathSync(given) : given;
  const before = fileState(path);
  const old = before.is === 'file' ? readFileSync(path, 'utf8') : '';
  const diff = isSecret ? undefined : diffOf(old, content.toString());
  return { kind: 'write-file', path, before, content: Buffer.from(content).toString('base64'), mode, diff };
}

/** The step that removes a file, or a link itself. */
export const removing = (path: string): WriteFile => ({ kind: 'write-file', path, before: fileState(path), mode: 0 });

function isWritten({ path, content, before }: WriteFile): boolean {
  const now = fileState(path);
  if (content === undefined) return now.is === 'absent';
  const hash = hashOf(Buffer.from(content, 'base64'));
  return before.is === 'file' ? isSame(now, { ...before, hash }) : now.is === 'file' && now.hash === hash;
}

async function check({ path, before }: WriteFile): Promise<void> {
  if (!isSame(fileState(path), before)) throw new Changed(changedSincePlan(path));
}

export const writeFile: StepKind<WriteFile, FileState> = {
  name: 'write-file',
  scope: 'node',
  describe: ({ path, before, content, diff }) => ({
    text:
      content === undefined
        ? { en: `Remove ${path}`, zh: `删除 ${path}` }
        : before.is === 'absent'
          ? { en: `Create ${path}`, zh: `创建 ${path}` }
          : { en: `Change ${path}`, zh: `修改 ${path}` },
    diff,
  }),
  isDone: async (step) => isWritten(step),
  check,
  backUp: async ({ path }, { backups }) => backups.keep(path),
  async apply(step) {
    const { path, before, content, mode } = step;
    await check(step);
    if (content === undefined) removeFile(path);
    else replaceFile(path, Buffer.from(content, 'base64'), before.is === 'file' ? before : { mode });
  },
  undoing: ({ path, before }) => ({
    how: 'restore',
    text:
      before.is === 'absent'
        ? { en: `Remove ${path}`, zh: `删除 ${path}` }
        : { en: `Restore ${path}`, zh: `恢复 ${path}` },
    targets: [path],
    async whatIsThere(step, { backup }) {
      if (isSame(fileState(path), backup)) return 'original';
      return isWritten(step) ? 'ours' : changedSinceRepair(path);
    },
    restore: async (_, { backups, backup }) => backups.restore(path, backup),
    tidy: () => discardDraft(path),
  }),
};
