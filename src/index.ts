import { builtInRules } from './diagnosis/built-in.js';
import { type Explanation, explainRule, type RuleSummary, summarise } from './diagnosis/explain.js';
import type { FleetReport } from './diagnosis/fleet-report.js';
import type { Report } from './diagnosis/report.js';
import type { Distro } from './evidence/distro.js';
import { parseRuleFile } from './rules/parse-rules.js';
import type { Language, Recogniser } from './rules/rule.js';
import type { ClusterOptions } from './sources/cluster/diagnose-cluster.js';
import type { FleetOptions } from './sources/fleet/diagnose-fleet.js';
import type { NodeOptions } from './sources/node/diagnose-node.js';

export { diagnoseText, type TextOptions } from './diagnosis/diagnose-text.js';
export type { Explanation, RuleSummary } from './diagnosis/explain.js';
export type { MachineRow } from './diagnosis/machine-rows.js';
export type { CertificateRow, NodeRead } from './diagnosis/node-read.js';
export {
  type ClusterRead,
  type Evidence,
  type Finding,
  hasFault,
  type NextStep,
  type Report,
  type Skipped,
  type SourceRead,
  type UnexplainedError,
} from './diagnosis/report.js';
export type { Distro } from './evidence/distro.js';
export { InputError } from './evidence/input-error.js';
export type { Subject } from './evidence/record.js';
export { renderMarkdown } from './report/markdown.js';
export { renderTerminal, type TerminalOptions } from './report/terminal.js';
export type { Confidence, Kind, Language, Recogniser } from './rules/rule.js';
export { type DiagnoseOptions, diagnose, type Input, type Progress } from './sources/diagnose.js';
export { VERSION as version } from './version.generated.js';
export type { ClusterOptions, FleetOptions, FleetReport, NodeOptions };

export interface RuleOptions {
  lang?: Language | undefined;
  distro?: Distro | undefined;
  rules?: readonly Recogniser[] | undefined;
}

/**
 * Diagnoses the cluster of a kubeconfig, which it only reads. A server that cannot be reached is a finding; a kubeconfig
 * that cannot be used is an `InputError`.
 */
export async function diagnoseCluster(options: ClusterOptions = {}): Promise<Report> {
  return (await import('./sources/cluster/diagnose-cluster.js')).diagnoseCluster(options);
}

/** Diagnoses this node, and its cluster where a kubeconfig works. It only reads. A machine that is no node is an `InputError`. */
export async function diagnoseNode(options: NodeOptions = {}): Promise<Report> {
  return (await import('./sources/node/diagnose-node.js')).diagnoseNode(options);
}

/** Diagnoses every cluster of a Rancher server, or every context. It only reads. A cluster that does not answer is a finding. */
export async function diagnoseFleet(options: FleetOptions = {}): Promise<FleetReport> {
  return (await import('./sources/fleet/diagnose-fleet.js')).diagnoseFleet(options);
}

/** Every diagnosis, by id. */
export function listRules({ lang = 'en', rules }: RuleOptions = {}): RuleSummary[] {
  return builtInRules(rules)
    .allRules()
    .map((rule) => summarise(rule, lang));
}

/** What a diagnosis means and what to do, or undefined for an unknown id. */
export function explain(id: string, { lang = 'en', distro, rules }: RuleOptions = {}): Explanation | undefined {
  const all = builtInRules(rules);
  const rule = all.rule(id);
  return rule && explainRule(rule, all, lang, distro);
}

/** Reads a team's YAML rules. It throws an `InputError` that gives the file and line of each mistake. */
export function parseRules(yaml: string, file = 'rules.yaml'): Recogniser[] {
  return parseRuleFile(yaml, file, builtInRules().ids);
}
