import { summarise } from '../../engine/describe/explain.js';
import { causesBeforeEffects, first, highestFirst, lowestFirst, sortedBy } from '../../engine/rank/order.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { FleetCluster, FleetFinding, FleetGroup, FleetReport } from '../../model/report/fleet-report.js';
import {
  type Finding,
  hasFault,
  isFault,
  type Report,
  SCHEMA_VERSION,
  type Skipped,
} from '../../model/report/report.js';
import type { Text } from '../../rules/rule.js';
import type { Language } from '../../text/language.js';
import { safe } from '../../text/masking/redact.js';

/** The diagnosis of one cluster of a fleet. */
export interface MemberOutcome {
  name: string;
  /** Set when Rancher listed it, which shows that Rancher itself answers. */
  id?: string | undefined;
  rancherState?: string | undefined;
  report: Report;
  isReached: boolean;
  isComplete: boolean;
}

export interface FleetSetting {
  server: string | undefined;
  /** Why there may be more clusters. */
  gaps: Skipped[];
  language: Language;
  rules: RuleSet;
}

const UNREACHABLE = 'api/server-unreachable';
const BEHIND_RANCHER: Text = {
  en: "Rancher itself answers, but this cluster does not answer through Rancher's proxy. Either its agent has lost the tunnel, or its API server is down or very slow. To tell which, run kubevet node on one of its control-plane nodes.",
  zh: 'Rancher 本身有响应，但经 Rancher 代理访问该集群没有得到正常应答：可能是 agent 的隧道断了，也可能是它的 API Server 宕机或很慢。在该集群的控制平面节点上运行 kubevet node 即可区分。',
};
const WORST_FIRST: FleetCluster['status'][] = ['unreachable', 'faulty', 'unchecked', 'healthy'];

const isRoot = ({ causedBy, partlyExplained }: Finding): boolean => !causedBy.length || partlyExplained === true;
const keyIn = (cluster: string, key: string): string => `${key}@${cluster}`;

function plainTitle({ id, title }: Finding, { rules, language }: FleetSetting): string {
  const rule = rules.rule(id);
  return rule ? summarise(rule, language).title : title;
}

/** The address that failed is Rancher's, which is not at fault; and what Rancher says of the cluster tells more. */
function seenThroughRancher(findings: readonly Finding[], setting: FleetSetting): Finding[] {
  const reason = findings.find((one) => /^(?:rancher|provisioning)\//.test(one.id) && isFault(one) && isRoot(one));
  return findings.map((finding) => {
    if (finding.id !== UNREACHABLE) return finding;
    const isExplained = reason && !finding.causedBy.length;
    return {
      ...finding,
      title: plainTitle(finding, setting),
      explanation: BEHIND_RANCHER[setting.language],
      subjects: [],
      ...(isExplained && { causedBy: [reason.key], likelyCauses: [] }),
    };
  });
}

function placed(finding: Finding, cluster: string): FleetFinding {
  const subjects = finding.subjects.length ? finding.subjects : [{ kind: 'Cluster', name: cluster }];
  return {
    ...finding,
    key: keyIn(cluster, finding.key),
    cluster,
    subjects: subjects.map((subject) => ({ ...subject, cluster })),
    subjectCount: Math.max(1, finding.subjectCount),
    causedBy: finding.causedBy.map((key) => keyIn(cluster, key)),
  };
}

function withDistinctNames(outcomes: readonly MemberOutcome[]): MemberOutcome[] {
  const uses = new Map<string, number>();
  for (const { name } of outcomes) uses.set(safe(name), (uses.get(safe(name)) ?? 0) + 1);
  return outcomes.map((outcome, i) => {
    const name = safe(outcome.name);
    return { ...outcome, name: uses.get(name) === 1 ? name : `${name} (${outcome.id ?? i + 1})` };
  });
}

function rowOf(
  { name, id, rancherState, report, isReached, isComplete }: MemberOutcome,
  problems: string[],
): FleetCluster {
  const { server = '', objects = 0, pods = 0 } = report.cluster ?? {};
  const status = !isReached ? 'unreachable' : hasFault(report) ? 'faulty' : isComplete ? 'healthy' : 'unchecked';
  return {
    name,
    ...(id && { id: safe(id) }),
    server,
    status,
    ...(rancherState && { rancherState: safe(rancherState) }),
    objects,
    pods,
    problems,
  };
}

/** One problem in several clusters. `place` is the best that it has in any of their reports. */
interface Group {
  roots: FleetFinding[];
  place: number;
}

const currentFirst = first<Group>(({ roots }) => roots[0]?.status === 'current');
const faultsFirst = first<Group>(({ roots }) => roots.some(isFault));
const leadersFirst = first<Group>(({ place }) => place === 0);
const mostWidespreadFirst = highestFirst<Group>(({ roots }) => roots.length);
const bestPlacedFirst = lowestFirst<Group>(({ place }) => place);
const causesFirst = first<Group>(({ roots }) => roots[0]?.kind === 'cause');

/** Problems with the same key in different clusters, ranked. */
function grouped(rootsByCluster: readonly FleetFinding[][]): FleetFinding[][] {
  const groups = new Map<string, Group>();
  for (const [place, root] of rootsByCluster.flatMap((roots) => [...roots.entries()])) {
    const identity = `${root.status} ${root.key.slice(0, -keyIn(root.cluster, '').length)}`;
    const group = groups.get(identity) ?? { roots: [], place };
    group.roots.push(root);
    groups.set(identity, { roots: group.roots, place: Math.min(place, group.place) });
  }
  return sortedBy(
    groups.values(),
    currentFirst,
    faultsFirst,
    leadersFirst,
    mostWidespreadFirst,
    bestPlacedFirst,
    causesFirst,
  ).map(({ roots }) => roots);
}

function groupOf(roots: readonly FleetFinding[], setting: FleetSetting): FleetGroup {
  const [first] = roots as [FleetFinding];
  return {
    id: first.id,
    title: roots.every(({ title }) => title === first.title) ? first.title : plainTitle(first, setting),
    clusters: roots.map(({ cluster }) => cluster),
    findings: roots.map(({ key }) => key),
  };
}

/** Each root is followed by what it explains, as in the report of one cluster. */
function ranked(roots: readonly FleetFinding[], byCluster: ReadonlyMap<string, FleetFinding[]>): FleetFinding[] {
  const all = [...byCluster.values()].flat();
  const byKey = new Map(all.map((finding) => [finding.key, finding]));
  return causesBeforeEffects(roots, all, ({ causedBy }) => causedBy.flatMap((key) => byKey.get(key) ?? []));
}

function summed<T extends { count: number }>(items: readonly T[], identityOf: (item: T) => string): T[] {
  const sums = new Map<string, T>();
  for (const item of items) {
    const earlier = sums.get(identityOf(item));
    sums.set(identityOf(item), earlier ? { ...earlier, count: earlier.count + item.count } : item);
  }
  return [...sums.values()].sort((a, b) => b.count - a.count);
}

/** One report from those of many clusters. */
export function mergeFleet(unnamed: readonly MemberOutcome[], setting: FleetSetting): FleetReport {
  const outcomes = withDistinctNames(unnamed);
  const byCluster = new Map(
    outcomes.map(({ name, id, isReached, report: { findings } }) => {
      const own = id && !isReached ? seenThroughRancher(findings, setting) : findings;
      return [name, own.map((finding) => placed(finding, name))];
    }),
  );
  const rootsOf = ({ name }: MemberOutcome): FleetFinding[] => (byCluster.get(name) ?? []).filter(isRoot);
  const groups = grouped(outcomes.map(rootsOf));
  const sourced = <T extends { source: string }>(pick: (report: Report) => T[]): T[] =>
    outcomes.flatMap(({ name, report }) =>
      pick(report).map((one) => ({ ...one, source: one.source === name ? name : `${name}: ${one.source}` })),
    );
  const clusters = outcomes.map((outcome) =>
    rowOf(
      outcome,
      rootsOf(outcome).map(({ key }) => key),
    ),
  );
  return {
    schemaVersion: SCHEMA_VERSION,
    language: setting.language,
    findings: ranked(groups.flat(), byCluster),
    unexplained: summed(
      sourced(({ unexplained }) => unexplained),
      ({ text }) => text,
    ),
    noise: summed(
      outcomes.flatMap(({ report }) => report.noise),
      ({ id }) => id,
    ),
    approximate: outcomes.some(({ report }) => report.approximate),
    ignored: outcomes.reduce((sum, { report }) => sum + report.ignored, 0),
    sources: sourced(({ sources }) => sources),
    skipped: [...setting.gaps, ...sourced(({ skipped }) => skipped)],
    fleet: {
      ...(setting.server && { server: safe(setting.server) }),
      clusters: clusters.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status)),
      groups: groups.map((roots) => groupOf(roots, setting)),
      complete: !setting.gaps.length && outcomes.every(({ isComplete }) => isComplete),
    },
  };
}
