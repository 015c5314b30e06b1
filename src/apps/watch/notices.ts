import type { Finding, Skipped } from '../../model/report/report.js';

/** What a watch says. With `-o json`, each is a line; docs/monitoring.md describes them. */
export type Notice =
  | { event: 'watching'; context?: string; server?: string; node?: string; findings: number; skipped: Skipped[] }
  | { event: 'started' | 'ended'; since: string; finding: Finding }
  | { event: 'stale'; reason: string }
  | { event: 'fresh' };

export type TimedNotice = { schemaVersion: 1; time: string } & Notice;
