import { BINARY } from '../../text/input-error.js';
import { nodesOf, type Report } from './report.js';

type Skipped = Report['skipped'];

export interface Coverage {
  /** The inputs that were named, and could not be read. */
  failed: Skipped;
  hasRead: boolean;
  /** Whether finding nothing means anything. */
  isComplete: boolean;
}

const LOG_OR_ARCHIVE =
  /(?:^|[/._-])(?:logs?|syslog|messages|journal|txt|tar|tgz|gz|zip|lz4|lzma|lzo?|br|Z)(?:[._~-][^/]*)?$/;

/** What may hold a fault, and was not read. A program or a database inside a bundle holds none. */
export const unreadOf = ({ skipped, language }: Report): Skipped =>
  skipped.filter(({ source, reason }) => reason !== BINARY[language] || LOG_OR_ARCHIVE.test(source));

/** How much of the inputs that were `named` a report rests on. */
export function coverageOf(report: Report, named: readonly string[]): Coverage {
  const failed = report.skipped.filter(({ source }) => named.includes(source));
  const hasRead = report.sources.some(({ lines }) => lines > 0);
  // A bundle lists what its live run skipped, and that run has judged whether it mattered.
  const live = nodesOf(report).length ? nodesOf(report) : [report.cluster ?? []].flat();
  const unread = unreadOf(report).filter(({ source }) => !live.length || named.some((name) => source.startsWith(name)));
  return {
    failed,
    hasRead,
    isComplete: hasRead && !failed.length && !unread.length && live.every(({ complete }) => complete),
  };
}
