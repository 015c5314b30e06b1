import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../text/input-error.js';
import type { Files } from './handover.js';

/** A file of the same name may hold someone's password or edits. */
export function refuseToReplace(folder: string, names: readonly string[]): void {
  const path = names.map((name) => join(folder, name)).find(existsSync);
  if (path)
    throw new InputError({
      en: `${path} is already there. Give another folder, or --force to replace it.`,
      zh: `${path} 已存在。请换一个目录，或加 --force 覆盖。`,
    });
}

export function writeFiles(folder: string, files: Files): void {
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(files))
      writeFileSync(join(folder, name), content, { mode: name === 'registries.yaml' ? 0o600 : 0o666 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError({
      en: `Cannot write to ${folder} (${code}). Give a folder that you may write to.`,
      zh: `无法写入 ${folder}（${code}）。请指定一个有写权限的目录。`,
    });
  }
}
