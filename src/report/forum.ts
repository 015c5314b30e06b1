import type { EvidenceInContext } from '../engine/describe/context.js';
import type { Report } from '../model/report/report.js';
import { Pseudonyms } from '../text/masking/pseudonyms.js';
import { safe } from '../text/masking/redact.js';
import { renderMarkdown } from './markdown.js';

export interface ForumOptions {
  hideHosts: boolean;
  /** The machines' names in the whole input, of which the report quotes only a little. */
  hosts: readonly string[];
  /** The names of the files that were given. */
  files: readonly string[];
}

/** A file is often named after its machine, so a part of a path is kept only if it is made of these. */
const PLAIN_FILE =
  /^(?:(?:var|logs?|pods?|containers?|journald?|journalctl|syslog|messages|dmesg|kern|kubelet|kube|apiserver|proxy|scheduler|controller|manager|etcd|containerd|docker|k3s|rke2?|rancher|server|agent|system|cluster|resources|nodes?|events|describe|support|bundle|dump|paste|example|txt|json|yaml|tar|gz|tgz|zip|\d)(?:[._-]|$))*$/i;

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

function withoutFileNames(source: string, known: Map<string, number>): string {
  const standIn = (part: string): string => {
    if (!known.has(part)) known.set(part, known.size + 1);
    return `file-${known.get(part)}`;
  };
  return source.replace(/[^/]+/g, (part) => (PLAIN_FILE.test(part) || !/\w/.test(part) ? part : standIn(part)));
}

/** A post without the names that its author lists, as whole words, in any case, and however Markdown escaped them. */
export function withoutNames(post: string, names: readonly string[]): string {
  const numbered = [...new Set(names.filter(Boolean))].map((name, i) => ({ name, standIn: `hidden-${i + 1}` }));
  return numbered
    .sort((a, b) => b.name.length - a.name.length)
    .reduce((text, { name, standIn }) => {
      const spelt = name.replace(/[!-/:-@[-`{-~]/g, '\\\\?[\\$&]');
      const [before, after] = [/^\w/.test(name) ? '(?<![a-z\\d])' : '', /\w$/.test(name) ? '(?![a-z\\d])' : ''];
      return text.replace(new RegExp(before + spelt + after, 'gi'), standIn);
    }, post);
}

/** The report as Markdown to post in public. Its secrets are masked already. */
export function renderForForum(report: Report, { hideHosts, hosts, files }: ForumOptions): string {
  if (!hideHosts) return renderMarkdown(report);
  const pseudonyms = pseudonymsOf(report, hosts);
  const fileNumbers = new Map<string, number>();
  const starts = [...new Set(files.map((file) => safe(file.split('/')[0] as string)))];
  const isFile = (source: string): boolean => starts.some((start) => source.startsWith(start));
  // Before rendering, whose escapes would split a name.
  const hidden = (value: unknown, field = ''): unknown => {
    if (typeof value === 'string')
      return field === 'source' && isFile(value) ? withoutFileNames(value, fileNumbers) : pseudonyms.replace(value);
    if (Array.isArray(value)) return value.map((item) => hidden(item));
    if (typeof value !== 'object' || !value) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, VERBATIM.includes(key) ? inner : hidden(inner, key)]),
    );
  };
  return renderMarkdown(hidden(report) as Report);
}
