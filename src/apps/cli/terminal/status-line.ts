import { clip } from '../../../report/wrap.js';
import { printable } from '../../../text/clean.js';
import { isTerminal, tell } from './console.js';

const QUIET_MS = 1000;
const CLEAR = '\r\x1b[K';

/** What is being read, on standard error: only on a terminal, and only once the work has taken a while. */
export class StatusLine {
  private readonly due = isTerminal(2) ? Date.now() + QUIET_MS : Number.POSITIVE_INFINITY;
  private isShown = false;

  show(text: string): void {
    if (Date.now() < this.due) return;
    this.isShown = true;
    tell(CLEAR + clip(printable(text).replaceAll('\n', ' '), (process.stderr.columns || 80) - 1));
  }

  clear(): void {
    if (this.isShown) tell(CLEAR);
  }
}
