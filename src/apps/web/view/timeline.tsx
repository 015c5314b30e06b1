import type { JSX } from 'preact';
import type { Finding } from '../../../model/report/report.js';
import { elapsed, hasYear, parseTime, timeWithoutYear } from '../../../text/time.js';
import { anchorOf, toneOf } from './parts.js';
import type { ViewWords } from './words.js';

const MOST_ROWS = 15;

/** Reads a report's time, which may lack its year. */
function timeOf(text: string): number {
  const [, month, day, clock] = /^--(\d\d)-(\d\d)T(.{8})/.exec(text) ?? [];
  return clock ? timeWithoutYear(Number(month), Number(day), clock) : (parseTime(text) ?? 0);
}

const readable = (time: string): string => time.replace(/^--|Z$/g, '').replace('T', ' ');

interface Row {
  finding: Finding;
  first: string;
  last: string;
  /** In milliseconds from one moment, the same for all. */
  from: number;
  to: number;
}

function rowsOf(findings: readonly Finding[]): Row[] {
  const starts = findings.flatMap(({ firstSeen }) => (firstSeen ? timeOf(firstSeen) : []));
  const origin = starts.find(hasYear) ?? starts[0] ?? 0;
  return findings
    .flatMap((finding) => {
      const { firstSeen: first, lastSeen: last = first } = finding;
      if (!first || !last) return [];
      return { finding, first, last, from: elapsed(origin, timeOf(first)), to: elapsed(origin, timeOf(last)) };
    })
    .sort((a, b) => a.from - b.from);
}

/** Nothing, if no evidence has a time. */
export function Timeline({ findings, words }: { findings: readonly Finding[]; words: ViewWords }): JSX.Element | null {
  const timed = rowsOf(findings);
  const rows = timed.slice(0, MOST_ROWS);
  const [earliest] = rows;
  if (!earliest) return null;
  const latest = rows.reduce((one, other) => (other.to > one.to ? other : one));
  const span = latest.to - earliest.from || 1;
  const at = (time: number): string => `${(((time - earliest.from) / span) * 100).toFixed(1)}%`;
  const dayOf = (time: string): string => time.replace(/.*(\d\d-\d\d)T.*/, '$1');
  const isOneDay = span < 864e5 && dayOf(earliest.first) === dayOf(latest.last);
  return (
    <section class="card timeline">
      <h2>{words.timeline}</h2>
      <ol>
        {rows.map(({ finding, first, from, to }) => (
          <li class={toneOf(finding)}>
            <time>{isOneDay ? readable(first).slice(-8) : readable(first)}</time>{' '}
            <a href={`#${anchorOf(finding, findings)}`} title={finding.title}>
              {finding.title}
            </a>
            <svg height="14" aria-hidden="true">
              <line class="track" x1="0" x2="100%" y1="7" y2="7" />
              <line x1={at(from)} x2={at(to)} y1="7" y2="7" stroke="currentColor" />
              <circle cx={at(from)} cy="7" r="5.5" />
            </svg>
          </li>
        ))}
      </ol>
      <p class="axis note">
        <span>{readable(earliest.first)}</span> <span>{latest.to > earliest.from && readable(latest.last)}</span>
      </p>
      <p class="note">
        {words.timelineNote} {timed.length > rows.length && words.later(timed.length - rows.length)}{' '}
        {findings.length > timed.length && words.untimed(findings.length - timed.length)}
      </p>
    </section>
  );
}
