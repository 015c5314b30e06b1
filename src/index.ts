import type { ClusterOptions } from './apps/diagnose/cluster.js';
import type { NodeOptions } from './apps/diagnose/node.js';
import type { FleetOptions } from './apps/fleet/diagnose-fleet.js';
import { builtInRules } from './engine/built-in.js';
import { type Explanation, explainRule, type RuleSummary, summarise } from './engine/describe/explain.js';
import type { Distro } from './model/distro.js';
import type { FleetReport } from './model/report/fleet-report.js';
import type { Report } from './model/report/report.js';
import { parseRuleFile } from './rules/parse-rules.js';
import type { Recogniser } from './rules/rule.js';
import type { Language } from './text/language.js';

export { type DiagnoseOptions, diagnose, type Input, type Progress } from './apps/diagnose/files.js';
export { diagnoseText, type TextOptions } from './apps/diagnose/text.js';
export type { Explanation, RuleSummary } from './engine/describe/explain.js';
export type { Distro } from './model/distro.js';
export type { Subject } from './model/record.js';
export type { MachineRow } from './model/report/machine-rows.js';
export type { CertificateRow, NodeRead } from './model/report/node-read.js';
export type { Confidence, Kind } from './model/report/report.js';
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
} from './model/report/report.js';
export { renderMarkdown } from './report/markdown.js';
export { renderTerminal, type TerminalOptions } from './report/terminal.js';
export type { Recogniser } from './rules/rule.js';
export { InputError } from './text/input-error.js';
export type { Language } from './text/language.js';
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
  return (await import('./apps/diagnose/cluster.js')).diagnoseCluster(options);
}

/** Diagnoses this node, and its cluster where a kubeconfig works. It only reads. A machine that is no node is an `InputError`. */
export async function diagnoseNode(options: NodeOptions = {}): Promise<Report> {
  return (await import('./apps/diagnose/node.js')).diagnoseNode(options);
}

/** Diagnoses every cluster of a Rancher server, or every context. It only reads. A cluster that does not answer is a finding. */
export async function diagnoseFleet(options: FleetOptions = {}): Promise<FleetReport> {
  return (await import('./apps/fleet/diagnose-fleet.js')).diagnoseFleet(options);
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
