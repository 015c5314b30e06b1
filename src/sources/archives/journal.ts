import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { InputError } from '../../text/input-error.js';
import { NEEDS_JOURNALCTL } from './journal-refusal.js';

/** A binary journal as text. journalctl must seek in it, so it has to be a file of its own. */
export async function* journalText(file: string | Blob | undefined): AsyncGenerator<Uint8Array> {
  if (typeof file !== 'string') throw new InputError(NEEDS_JOURNALCTL);
  const args = [
    `--file=${resolve(file).replace(/[*?[\]\\]/g, '\\$&')}`,
    '--output=short-iso',
    '--all',
    '--no-pager',
    '--quiet',
  ];
  const journalctl = spawn('journalctl', args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let complaint = '';
  journalctl.stderr.on('data', (chunk) => {
    complaint = `${complaint}${chunk}`.slice(0, 300).trim();
  });
  const ended = once(journalctl, 'close').catch(() => undefined);
  try {
    yield* journalctl.stdout;
    const [status] = (await ended) ?? [];
    if (status === undefined) throw new InputError(NEEDS_JOURNALCTL);
    if (status !== 0 || complaint)
      throw new InputError({
        en: `journalctl could not read it (${complaint})`,
        zh: `journalctl 无法读取它（${complaint}）`,
      });
  } finally {
    journalctl.kill();
  }
}
