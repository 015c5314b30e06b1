import type { Connection } from '../../model/connection.js';
import type { Finding, NextStep, Report } from '../../model/report/report.js';
import { safe } from '../../text/masking/redact.js';
// A command that is copied from a report must reach the cluster that was read, not whichever is current.
import { quoted } from '../../text/shell-word.js';
import { PLACES } from './advice.js';

/** The clusters on both sides of a Rancher agent, where the caller knows them. */
export interface RancherSides {
  rancher?: Connection | undefined;
  downstream?: Connection | undefined;
}

type Side = keyof RancherSides;

const BLANKS = { kubeconfig: 'KUBECONFIG_FILE', context: 'CONTEXT_NAME' } as const;
/** `sudo kubevet` is for a node's own shell, and what follows `docker exec` or `ssh` runs elsewhere. */
const PROGRAM =
  /(?<lead>(?:sudo (?!kubevet)|xargs (?:-\w+ (?:\d+ )?)*|(?:do|then|else|if|!|\{) )*)(?<program>kubectl|helm|calicoctl|kubevet (?:cluster|node|fix|undo|collect|watch|agent))(?=[\s;|&)]|$)/y;
const NAMES_ITS_CLUSTER = /^[^|;&\n]* --(?:kubeconfig|context|kube-context)[ =]/;

/** A name that cannot be shown as it is becomes a word to replace, never a different name. */
function wordsFor({ kubeconfig, context, lacksContext }: Connection): Partial<Record<keyof typeof BLANKS, string>> {
  const word = (value: string | undefined, blank: string): string | undefined =>
    value && (safe(value) === value ? quoted(value) : blank);
  if (lacksContext) return { kubeconfig: BLANKS.kubeconfig };
  return { kubeconfig: word(kubeconfig, BLANKS.kubeconfig), context: word(context, BLANKS.context) };
}

function calling(program: string, connection: Connection): string {
  const { kubeconfig, context } = wordsFor(connection);
  const ofContext = context && `${program === 'helm' ? '--kube-context ' : '--context '}${context}`;
  // calicoctl has no flag for the file.
  const words =
    program === 'calicoctl'
      ? [kubeconfig && `env KUBECONFIG=${kubeconfig}`, program, context && `--context=${context}`]
      : [program, kubeconfig && `--kubeconfig ${kubeconfig}`, ofContext];
  return words.filter(Boolean).join(' ');
}

/** The places where the shell would read a program's name: not in a quoted text, but in a `$(...)` inside one. */
function commandStarts(script: string): number[] {
  const starts = [0];
  const closers: string[] = [];
  for (let i = 0; i < script.length; i++) {
    const [character, open] = [script[i] as string, closers.at(-1)];
    if (character === open) closers.pop();
    else if (open === "'") continue;
    else if (character === '\\') i++;
    else if (character === '(' && (open !== '"' || script[i - 1] === '$')) {
      closers.push(')');
      starts.push(i + 1);
    } else if (open === '"') continue;
    else if (character === '"' || character === "'") closers.push(character);
    else if ('|&;\n'.includes(character)) starts.push(i + 1);
  }
  return starts.map((start) => start + script.slice(start).search(/[^ \t]|$/));
}

/** The script, with the flags on each of its commands that speaks to a cluster. */
export function pointedAt(script: string, connection: Connection): string {
  return commandStarts(script).reduceRight((text, start) => {
    PROGRAM.lastIndex = start;
    const { lead = '', program } = PROGRAM.exec(text)?.groups ?? {};
    if (!program || NAMES_ITS_CLUSTER.test(text.slice(start))) return text;
    const at = start + lead.length;
    return text.slice(0, at) + calling(program, connection) + text.slice(at + program.length);
  }, script);
}

/** Which side of Rancher a cluster is on, going by what a finding is about there. */
function sideOf({ subjects }: Finding): Side | undefined {
  const names = subjects.map(({ namespace = '', name }) => `${namespace}/${name}`);
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (has(/^cattle-system\/cattle-cluster-agent|^default\/cattle-cleanup|cattle-impersonation-system/))
    return 'downstream';
  return has(/^fleet-(?:default|local)\/|^cattle-system\/rancher(?:-[^-]{6,10}-[^-]{5})?$/) ? 'rancher' : undefined;
}

function pointed(step: NextStep, connection: Connection | undefined, { language }: Report): NextStep {
  const run = connection && step.run && pointedAt(step.run, connection);
  if (!run || run === step.run) return step;
  const placeholders = [...(step.placeholders ?? []), ...Object.values(BLANKS).filter((blank) => run.includes(blank))];
  // The flags hold on this machine, not on the downstream cluster's own node.
  const where = step.on === 'downstream' ? PLACES.cluster[language] : step.where;
  return { ...step, where, run, ...(placeholders.length && { placeholders }) };
}

/** The report, with the flags in every command that is for this machine and the cluster that was read. */
export function withConnection<Whole extends Report>(report: Whole, own: Connection, sides?: RancherSides): Whole {
  const findings = report.findings.map((finding) => {
    const side = sideOf(finding);
    const connections: Partial<Record<string, Connection>> = {
      cluster: own,
      client: own,
      // Whoever named one cluster has several, and the current one need not be Rancher's.
      ...((own.context || own.kubeconfig) && { rancher: { lacksContext: true } }),
      ...(side && !sides && { [side]: own }),
      ...(sides?.rancher && { rancher: sides.rancher }),
      ...(sides?.downstream && { downstream: sides.downstream }),
    };
    return { ...finding, next: finding.next.map((step) => pointed(step, connections[step.on ?? ''], report)) };
  });
  return { ...report, findings };
}
