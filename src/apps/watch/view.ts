import type { Report } from '../../model/report/report.js';

/** The result of one check, with what it could not see. */
export interface View {
  report: Report;
  /** Why nothing at all could be read. The report then says no more than that. */
  blindness: string | undefined;
  /** False if finding nothing means nothing. */
  isComplete: boolean;
  /** For each kind that the checks read, by its name in RBAC: whether it could be read. */
  kinds: ReadonlyMap<string, boolean>;
  /** Whatever else could not be read. */
  gaps: ReadonlySet<string>;
}

/** Something that can be checked again and again. */
export interface Watched {
  check(): Promise<View>;
  close(): void;
}
