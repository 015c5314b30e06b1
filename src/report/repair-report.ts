import type { SCHEMA_VERSION, Skipped } from '../model/report/report.js';
import type { Language } from '../text/language.js';

/** docs/repairs.md says what each means. */
export type RepairStatus =
  | 'planned'
  | 'interrupted'
  | 'refused'
  | 'repaired'
  | 'unverified'
  | 'unfinished'
  | 'stopped'
  | 'rolled-back'
  | 'failed'
  | 'undone'
  | 'kept';

export interface StepShown {
  kind: string;
  text: string;
  diff?: string;
  run?: string;
  done: boolean;
}

interface FindingNamed {
  id: string;
  key: string;
  title: string;
}

export interface RepairShown extends FindingNamed {
  status: RepairStatus;
  summary?: string;
  /** Why it was refused, stopped or not verified. */
  reason?: string;
  /** After a refusal: what to do instead, and a command for that. */
  wayOut?: string;
  run?: string;
  steps: StepShown[];
  interrupts: string[];
  irreversible: string[];
  notes: string[];
}

export interface Place {
  cluster?: { context: string; server: string };
  node?: string;
}

/** What `fix` or `undo` would do, or did. `-o json` prints this. */
export interface RepairReport extends Place {
  schemaVersion: typeof SCHEMA_VERSION;
  language: Language;
  command: 'fix' | 'undo';
  /** Whether any step was tried. */
  applied: boolean;
  /** False if core checks were skipped, so that finding nothing to repair means nothing. */
  complete: boolean;
  run?: string;
  /** The command that reverts the run, where it needs --kubeconfig or --context. */
  undo?: string;
  /** The run's folder. */
  journal?: string;
  repairs: RepairShown[];
  /** Current faults for which there is no repair. */
  unrepaired: FindingNamed[];
  skipped: Skipped[];
  warnings: string[];
}

/** A line of `undo --list`. */
export interface RunShown extends Place {
  run: string;
  time: string;
  status: 'ended' | 'interrupted' | 'undoing' | 'undone';
  journal: string;
  repairs: (FindingNamed & { status: RepairStatus })[];
}
