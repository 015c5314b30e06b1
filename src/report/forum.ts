import type { EvidenceInContext } from '../diagnosis/context.js';
import type { Report } from '../diagnosis/report.js';
import { Pseudonyms } from '../evidence/pseudonyms.js';
import { renderMarkdown } from './markdown.js';

export interface ForumOptions {
  hideHosts: boolean;
  /** Names to replace besides those that the report gives away as machines'. */
  names: readonly string[];
}

/** These hold the project's own words, by which the parts of a report refer to each other and to rules. */
const VERBATIM = [
  'id',
  'key',
  'causedBy',
  'references',
  'language',
  'kind',
  'status',
  'confidence',
  'distro',
  'distros',
  'stage',
  'use',
  'validity',
];

function pseudonymsOf(
  { findings, sources, unexplained, node, machines = [] }: Report,
  names: readonly string[],
): Pseudonyms {
  const pseudonyms = new Pseudonyms();
  const hosts = [
    ...names,
    node?.name,
    ...machines.map(({ host }) => host),
    ...sources.map((source) => source.node),
    ...findings.flatMap(({ facts, subjects }) => [
      facts.node,
      ...subjects.map(({ kind, name }) => (kind === 'Node' ? name : undefined)),
    ]),
  ];
  for (const name of hosts) if (name) pseudonyms.add(name);
  for (const { text, context } of findings.flatMap(({ evidence }): EvidenceInContext[] => evidence))
    pseudonyms.learn([...(context?.before ?? []), text, ...(context?.after ?? [])].join('\n'));
  for (const { text } of unexplained) pseudonyms.learn(text);
  return pseudonyms;
}

/** The report as Markdown to post in public. Its secrets are masked already. */
export function renderForForum(report: Report, { hideHosts, names }: ForumOptions): string {
  if (!hideHosts) return renderMarkdown(report);
  const pseudonyms = pseudonymsOf(report, names);
  // Before rendering, whose escapes would split a name.
  const hidden = (value: unknown): unknown => {
    if (typeof value === 'string') return pseudonyms.replace(value);
    if (Array.isArray(value)) return value.map(hidden);
    if (typeof value !== 'object' || !value) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, VERBATIM.includes(key) ? inner : hidden(inner)]),
    );
  };
  return renderMarkdown(hidden(report) as Report);
}
