import { InputError } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { safe } from '../../text/masking/redact.js';
import { formatTime, MINUTE } from '../../text/time.js';
import { Ledger, type OpenFinding } from './ledger.js';
import type { Notice, TimedNotice } from './notices.js';
import { backOff, PACE, type Pace } from './pace.js';
import type { View, Watched } from './view.js';
import { WATCH_WORDS } from './words.js';

export interface MonitorOptions {
  pace: Pace;
  language: Language;
  onNotice(notice: TimedNotice): void;
  /** After each check, whether or not it gave a view. */
  onCheck?(seconds: number): void;
}

/** Waiting three times as long as a check computed keeps a large cluster to a quarter of a core. */
const REST = 3;
const LONGEST_CHECK = 10 * MINUTE;
const MOST_NAMED = 6;

const firstOf = (names: readonly string[]): string[] =>
  names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), '…'] : [...names];

/** Checks after changes and on a timer, and says what has started and ended. */
export class Monitor {
  readonly ledger: Ledger;
  /** The last check's; undefined if it failed. */
  view: View | undefined;
  /** Why the findings may be out of date; undefined while they are not. */
  staleness: string | undefined;
  /** By the wall clock; undefined before the first. */
  checkedAt: number | undefined;
  freshAt: number | undefined;
  private checkingSince: number | undefined;
  private changedAt: number | undefined;
  private failures = 0;
  private wake = (): void => {};

  constructor(private readonly options: MonitorOptions) {
    this.ledger = new Ledger(options.pace.endsAfter);
  }

  /** A server that is down is no reason for a restart, which would forget the findings; a check that hangs is. */
  get isAlive(): boolean {
    return this.checkingSince === undefined || performance.now() - this.checkingSince < LONGEST_CHECK;
  }

  readonly noteChange = (): void => {
    if (this.changedAt !== undefined) return;
    this.changedAt = performance.now();
    this.wake();
  };

  /** Resolves as soon as the signal is aborted. Only the first check may throw: after it, a failure is staleness. */
  async run(watched: Watched, signal: AbortSignal): Promise<void> {
    const stopped = new Promise<void>((stop) => signal.addEventListener('abort', () => stop(), { once: true }));
    const loop = async (): Promise<void> => {
      while (!signal.aborted) {
        const before = process.cpuUsage();
        await this.check(watched, signal);
        const { user, system } = process.cpuUsage(before);
        await this.rest((REST * (user + system)) / 1000, signal);
      }
    };
    try {
      await Promise.race([loop(), stopped]);
    } finally {
      watched.close();
      this.wake();
    }
  }

  private async check(watched: Watched, signal: AbortSignal): Promise<void> {
    const began = performance.now();
    [this.checkingSince, this.changedAt] = [began, undefined];
    const result = await watched.check().catch((error: Error) => error);
    // Closing makes requests fail, which says nothing of the cluster.
    if (signal.aborted) return;
    if (result instanceof Error && this.checkedAt === undefined) throw result;
    if (result instanceof Error) this.takeFailure(result);
    else this.take(result);
    this.failures = this.view && this.view.blindness === undefined ? 0 : this.failures + 1;
    [this.checkingSince, this.checkedAt] = [undefined, Date.now()];
    if (this.staleness === undefined) this.freshAt = this.checkedAt;
    this.options.onCheck?.((performance.now() - began) / 1000);
  }

  private takeFailure(error: Error): void {
    const { language } = this.options;
    this.view = undefined;
    this.ledger.interrupt();
    this.setStaleness(error instanceof InputError ? error.reason[language] : WATCH_WORDS[language].bug(error.message));
  }

  private take(view: View): void {
    const { started, ended } = this.ledger.update(view, performance.now());
    const { cluster, node, skipped } = view.report;
    this.view = view;
    if (this.checkedAt === undefined) {
      const place = cluster ? { context: cluster.context, server: cluster.server } : { node: node?.name ?? '' };
      this.say({ event: 'watching', ...place, findings: started.length, skipped });
    }
    this.setStaleness(this.stalenessOf(view));
    const sayOf = (event: 'started' | 'ended', { finding, since }: OpenFinding): void =>
      this.say({ event, since: formatTime(since), finding });
    for (const one of ended) sayOf('ended', one);
    for (const one of started) sayOf('started', one);
  }

  private stalenessOf({ blindness, isComplete, kinds }: View): string | undefined {
    const words = WATCH_WORDS[this.options.language];
    const { lost } = this.ledger;
    if (blindness !== undefined) return words.unreachable(blindness.slice(0, 300));
    if (lost.length) return words.lost(firstOf(lost));
    return isComplete ? undefined : words.incomplete(kinds.size > 0);
  }

  private setStaleness(reason: string | undefined): void {
    const staleness = reason === undefined ? undefined : safe(reason);
    if (staleness === this.staleness) return;
    this.staleness = staleness;
    this.say(staleness === undefined ? { event: 'fresh' } : { event: 'stale', reason: staleness });
  }

  private say(notice: Notice): void {
    this.options.onNotice({ schemaVersion: 1, time: formatTime(Date.now()), ...notice });
  }

  private async rest(earned: number, signal: AbortSignal): Promise<void> {
    const { interval, debounce, leastGap, firstRetry } = this.options.pace;
    const began = performance.now();
    const soonest = began + Math.max(Math.min(leastGap, interval), earned);
    // A server that has stopped answering interrupts every watch, which must not hurry the retries.
    const retry = this.failures && backOff(this.failures, firstRetry, Math.min(interval, PACE.interval));
    const latest = began + (retry || (this.ledger.isUnsettled ? 0 : interval));
    while (!signal.aborted) {
      const afterChange = this.changedAt === undefined || retry ? latest : this.changedAt + debounce;
      const wait = Math.max(soonest, Math.min(latest, afterChange)) - performance.now();
      if (wait <= 0) return;
      await new Promise<void>((done) => {
        const timer = setTimeout(done, wait);
        this.wake = () => {
          clearTimeout(timer);
          done();
        };
      });
    }
  }
}
