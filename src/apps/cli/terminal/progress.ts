import { clip } from '../../../report/wrap.js';
import { printable } from '../../../text/clean.js';
import type { Progress } from '../../diagnose/files.js';
import { isTerminal, tell } from './console.js';

const QUIET_MS = 400;
const REDRAW_MS = 100;
const BAR = 20;
const CLEAR = '\r\x1b[K';

export function progressLine({ source, bytes, totalBytes }: Progress, columns: number): string {
  const megabytes = `${Math.round(bytes / 1e6)} MB`;
  const share = totalBytes ? Math.min(1, bytes / totalBytes) : undefined;
  const bar = share === undefined ? '' : `[${'#'.repeat(share * BAR).padEnd(BAR, '-')}] ${Math.floor(share * 100)}% `;
  return clip(`${bar}${megabytes} ${printable(source).replaceAll('\n', ' ')}`, columns - 1);
}

/** A bar on standard error, shown only on a terminal and only once the work has taken a while. */
export class ProgressBar {
  private due = Date.now() + QUIET_MS;
  private isShown = false;

  update(progress: Progress): void {
    if (Date.now() < this.due) return;
    this.isShown = isTerminal(2);
    this.due = this.isShown ? Date.now() + REDRAW_MS : Number.POSITIVE_INFINITY;
    if (this.isShown) tell(CLEAR + progressLine(progress, process.stderr.columns || 80));
  }

  clear(): void {
    if (this.isShown) tell(CLEAR);
  }
}
