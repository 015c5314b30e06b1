import type { Report } from './report.js';

export interface Coverage {
  /** A stray binary inside a bundle is no failure; an input that was named and could not be read is. */
  failed: Report['skipped'];
  hasRead: boolean;
  /** Whether finding nothing means anything. */
  isComplete: boolean;
}

/** How much of the inputs that were `named` a report rests on. */
export function coverageOf(report: Report, named: readonly string[]): Coverage {
  const failed = report.skipped.filter(({ source }) => named.includes(source));
  const hasRead = report.sources.some(({ lines }) => lines > 0);
  const isWhole = (report.node ?? report.cluster)?.complete ?? true;
  return { failed, hasRead, isComplete: hasRead && !failed.length && isWhole };
}
