import { accessSync, constants, createWriteStream, linkSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { type LiveEntry, logSource } from '../../model/entry.js';
import { BUNDLE_VERSION } from '../../sources/files/bundle-format.js';
import { InputError } from '../../text/input-error.js';
import { VERSION } from '../../version.generated.js';

const PART_BYTES = 4 << 20;

const header = (more: object): string => `${JSON.stringify({ kubevetBundle: BUNDLE_VERSION, by: VERSION, ...more })}\n`;

function logPart(entry: LiveEntry): [name: string, text: string] | undefined {
  if (entry.type === 'service-log')
    return [`${entry.service}.log`, header({ log: { ...entry, text: '' } }) + entry.text];
  if (entry.type !== 'log') return undefined;
  return [
    logSource(entry.log).slice('logs/'.length),
    header({ log: { ...entry, log: { ...entry.log, text: '' } } }) + entry.log.text,
  ];
}

function* partsOf(entries: Iterable<LiveEntry>): Generator<[name: string, text: string]> {
  let lines = '';
  for (const entry of entries) {
    const log = logPart(entry);
    if (!log) lines += `${JSON.stringify(entry)}\n`;
    if (lines && (log || lines.length > PART_BYTES)) {
      yield ['state.jsonl', header({}) + lines];
      lines = '';
    }
    if (log) yield log;
  }
  yield ['state.jsonl', header({ isLast: true }) + lines];
}

const alreadyThere = (path: string): InputError =>
  new InputError({
    en: `${path} is already there. Give another name, or add --force to replace it.`,
    zh: `${path} 已存在。请换个文件名，或加 --force 覆盖。`,
  });

function unwritable(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) throw error;
  return new InputError({
    en: `Cannot write ${path} (${code}). Give -f a file in a folder that exists, that you may write to, and that has room.`,
    zh: `无法写入 ${path}（${code}）。请用 -f 指定一个文件，其所在目录须已存在、可写且有剩余空间。`,
  });
}

/** Refuses a destination before the time is spent on collecting. */
export function checkDestination(path: string, replaces: boolean): void {
  try {
    accessSync(dirname(path), constants.W_OK);
    const there = lstatSync(path, { throwIfNoEntry: false });
    if (there && !there.isFile()) throw Object.assign(new Error(), { code: 'not a regular file', syscall: 'lstat' });
    if (there && !replaces) throw alreadyThere(path);
  } catch (error) {
    throw unwritable(path, error);
  }
}

function publish(draft: string, path: string, replaces: boolean): void {
  try {
    // Unlike a rename, a link fails if the name has been taken meanwhile.
    if (replaces) renameSync(draft, path);
    else linkSync(draft, path);
  } catch {
    // Some file systems have no links.
    checkDestination(path, replaces);
    renameSync(draft, path);
  }
}

/** Writes a .tar.gz that only its owner can read. It appears whole or not at all. */
export async function writeBundle(path: string, entries: Iterable<LiveEntry>, replaces: boolean): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  const archive = pack();
  const fill = async (): Promise<void> => {
    let number = 0;
    for (const [name, text] of partsOf(entries)) {
      const flat = `${String(++number).padStart(5, '0')}-${name.replace(/[^\w.-]/g, '_').slice(-200)}`;
      await new Promise((resolve) => archive.entry({ name: `kubevet/${flat}`, mode: 0o600 }, text, resolve));
    }
    archive.finalize();
  };
  try {
    const file = createWriteStream(draft, { flags: 'wx', mode: 0o600 });
    await Promise.all([pipeline(Readable.from(archive), createGzip(), file), fill()]);
    publish(draft, path, replaces);
  } catch (error) {
    throw unwritable(path, error);
  } finally {
    rmSync(draft, { force: true });
  }
}
