import type { Finding } from '../../model/report/report.js';
import type { View } from './view.js';

export interface OpenFinding {
  /** As it was last seen. */
  finding: Finding;
  /** When it was first seen, by the wall clock. */
  since: number;
}

interface Entry extends OpenFinding {
  hasStarted: boolean;
  /** The kinds that could be read at any time while it was seen. */
  restsOn: Set<string>;
  /** What else was unread when it was last seen. Undefined if it was only ever seen with nothing read at all. */
  gaps: ReadonlySet<string> | undefined;
  goneAt: number | undefined;
}

export interface Turnover {
  started: OpenFinding[];
  ended: OpenFinding[];
}

const MOST_FINDINGS = 5000;

/**
 * Decides when a finding has started and ended. Kinds are watched apart, and one may be a moment ahead of another, so
 * what only one check sees is not believed. A finding that is gone has not ended while its evidence cannot be read.
 */
export class Ledger {
  /** What could be read before and cannot now, or keeps a finding from ending. */
  lost: string[] = [];
  /** Whether a start or an end is waiting to be confirmed. */
  isUnsettled = false;
  private readonly entries = new Map<string, Entry>();
  private readonly everRead = new Set<string>();
  private isFirst = true;

  constructor(private readonly endsAfter: number) {}

  get open(): OpenFinding[] {
    return [...this.entries.values()].filter(({ hasStarted }) => hasStarted);
  }

  /** For a check that came to nothing. */
  interrupt(): void {
    for (const entry of this.entries.values()) entry.goneAt = undefined;
    this.isUnsettled = false;
  }

  /** `now` is a clock that never goes back. */
  update(view: View, now: number): Turnover {
    const read = [...view.kinds].flatMap(([name, isRead]) => (isRead ? name : []));
    const lost = new Set([...this.everRead].filter((name) => view.kinds.get(name) === false));
    for (const name of read) this.everRead.add(name);
    const current = view.report.findings.filter(({ status }) => status === 'current');
    // With pods out of sight, the events of those that have long recovered look current again.
    const isMisleading = lost.size > 0 && !view.isComplete;
    const believed = current.filter(
      ({ key, confidence }) => !isMisleading || confidence === 'confirmed' || this.entries.has(key),
    );
    const ended = this.noteGone(new Set(believed.map(({ key }) => key)), view, now, lost);
    const started = believed.flatMap((finding) => this.noteSeen(finding, view, read));
    this.isFirst = false;
    this.lost = [...lost].sort();
    this.isUnsettled = [...this.entries.values()].some(({ hasStarted, goneAt }) => !hasStarted || goneAt !== undefined);
    return { started, ended };
  }

  private noteSeen(finding: Finding, view: View, read: readonly string[]): OpenFinding[] {
    const known = this.entries.get(finding.key);
    if (!known && this.entries.size >= MOST_FINDINGS) return [];
    const entry: Entry = {
      finding,
      since: known?.since ?? Date.now(),
      hasStarted: this.isFirst || known !== undefined,
      restsOn: new Set([...(known?.restsOn ?? []), ...read]),
      gaps: view.blindness === undefined ? view.gaps : known?.gaps,
      goneAt: undefined,
    };
    this.entries.set(finding.key, entry);
    return entry.hasStarted && !known?.hasStarted ? [entry] : [];
  }

  private noteGone(seen: ReadonlySet<string>, view: View, now: number, lost: Set<string>): OpenFinding[] {
    const ended: OpenFinding[] = [];
    for (const [key, entry] of this.entries) {
      if (seen.has(key)) continue;
      const { gaps, restsOn, hasStarted } = entry;
      const unread = [
        ...[...restsOn].filter((name) => view.kinds.get(name) === false),
        ...[...view.gaps].filter((gap) => gaps && !gaps.has(gap)),
      ];
      if (hasStarted && (unread.length || (gaps && view.blindness !== undefined))) {
        for (const name of unread) lost.add(name);
        entry.goneAt = undefined;
        continue;
      }
      entry.goneAt ??= now;
      if (hasStarted && now - entry.goneAt < this.endsAfter) continue;
      this.entries.delete(key);
      if (hasStarted) ended.push(entry);
    }
    return ended;
  }
}
