import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failed } from './run/halt.js';

/** What is at a path. A file's content is named by its SHA-256, which is also the name of its backup. */
export type FileState =
  | { is: 'absent' }
  | { is: 'link'; target: string }
  | { is: 'file'; hash: string; mode: number; uid: number; gid: number };

export interface Ownership {
  mode: number;
  uid?: number | undefined;
  gid?: number | undefined;
}

export const hashOf = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

export function fileState(path: string): FileState {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return { is: 'absent' };
  if (stats.isSymbolicLink()) return { is: 'link', target: fs.readlinkSync(path) };
  if (!stats.isFile()) throw new Failed({ en: `${path} is not a regular file.`, zh: `${path} 不是普通文件。` });
  return { is: 'file', hash: hashOf(fs.readFileSync(path)), mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid };
}

export function flushFolder(folder: string): void {
  // Windows cannot open a folder.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function makeFolder(folder: string, mode: number): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), mode);
  fs.mkdirSync(folder, { mode, recursive: true });
  flushFolder(dirname(folder));
}

/**
 * The kubelet loads every static pod file but those that begin with a dot, and drop-in folders go by the ending. The
 * name is fixed, so that what a killed run left is found again.
 */
const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.kubevet-draft`);

export const discardDraft = (path: string): void => fs.rmSync(draftOf(path), { force: true });

function replace(path: string, makeDraft: (draft: string) => void): void {
  makeFolder(dirname(path), 0o755);
  discardDraft(path);
  try {
    makeDraft(draftOf(path));
    fs.renameSync(draftOf(path), path);
  } finally {
    discardDraft(path);
  }
  flushFolder(dirname(path));
}

/** Node has no call for ACLs, SELinux labels and other extended attributes. BusyBox's cp lacks this too, and does nothing. */
function copyAttributes(path: string, draft: string): void {
  if (process.platform === 'linux' && fs.lstatSync(path, { throwIfNoEntry: false })?.isFile())
    spawnSync('/bin/cp', ['--attributes-only', '--preserve=all', '--', path, draft], { stdio: 'ignore' });
}

/** At every moment, a power cut included, the path holds the whole old content or the whole new one. */
export function replaceFile(path: string, content: Buffer | string, { mode, uid, gid }: Ownership): void {
  replace(path, (draft) => {
    const descriptor = fs.openSync(draft, 'wx', 0o600);
    try {
      copyAttributes(path, draft);
      fs.writeFileSync(descriptor, content);
      if (uid !== undefined && gid !== undefined) fs.fchownSync(descriptor, uid, gid);
      fs.fchmodSync(descriptor, mode);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

export function removeFile(path: string): void {
  if (fileState(path).is === 'absent') return;
  fs.unlinkSync(path);
  flushFolder(dirname(path));
}

/** The copies of files that one run keeps. */
export class Backups {
  constructor(readonly folder: string) {}

  /** Keeps what is at the path, and says what that is. */
  keep(path: string): FileState {
    const state = fileState(path);
    if (state.is !== 'file') return state;
    const content = fs.readFileSync(path);
    const hash = hashOf(content);
    makeFolder(this.folder, 0o700);
    replaceFile(join(this.folder, hash), content, { mode: 0o600 });
    return { ...state, hash };
  }

  restore(path: string, state: FileState): void {
    if (state.is === 'absent') removeFile(path);
    else if (state.is === 'link') replace(path, (draft) => fs.symlinkSync(state.target, draft));
    else replaceFile(path, this.read(state.hash), state);
  }

  private read(hash: string): Buffer {
    const copy = join(this.folder, hash);
    const content = fs.readFileSync(copy);
    if (hashOf(content) === hash) return content;
    throw new Failed({ en: `The backup ${copy} is damaged.`, zh: `备份文件 ${copy} 已损坏。` });
  }
}

/** Where a write to this path lands. */
export const realpathOf = (path: string): string => (fs.existsSync(path) ? fs.realpathSync(path) : path);
