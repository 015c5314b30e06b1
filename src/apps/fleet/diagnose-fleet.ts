import { builtInRules } from '../../engine/built-in.js';
import type { Preferences } from '../../engine/conclude.js';
import { matchesGlob } from '../../engine/merge/ignore.js';
import type { FleetReport } from '../../model/report/fleet-report.js';
import type { Recogniser } from '../../rules/rule.js';
import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { diagnoseMember } from './diagnose-member.js';
import { mergeFleet } from './fleet-merge.js';
import type { Member } from './member.js';
import { type RosterOptions, rosterOf, USUAL_SILENCE } from './roster.js';
import { Seats } from './seats.js';

export interface FleetOptions extends RosterOptions, Preferences {
  /** Only the clusters with these names or ids, in which `*` stands for any text. */
  clusters?: readonly string[] | undefined;
  /** Clusters read at once. 6 by default. */
  concurrency?: number | undefined;
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
  onProgress?: ((done: number, all: number, name: string) => void) | undefined;
}

function chosen(members: Member[], globs: readonly string[] = []): Member[] {
  if (!members.length)
    throw new InputError({
      en: 'There is no cluster to check: the kubeconfig has no context, or Rancher shows this user none. Give other credentials.',
      zh: '没有可检查的集群：kubeconfig 里没有 context，或该用户在 Rancher 中看不到任何集群。请换一份凭据。',
    });
  const matches = (glob: string, { name, rancher }: Member): boolean =>
    matchesGlob(glob, name) || (rancher !== undefined && matchesGlob(glob, rancher.id));
  const idle = globs.find((glob) => !members.some((member) => matches(glob, member)));
  if (idle === undefined)
    return members.filter((member) => !globs.length || globs.some((glob) => matches(glob, member)));
  const hint = didYouMean(
    idle,
    members.map(({ name }) => name),
  );
  throw new InputError({
    en: `There is no cluster "${idle}".${hint.en} Leave out --cluster to see them all.`,
    zh: `没有名为“${idle}”的集群。${hint.zh}不加 --cluster 可查看全部集群。`,
  });
}

/** Diagnoses every cluster of a Rancher server, or every context. A cluster that cannot be reached is a finding. */
export async function diagnoseFleet(options: FleetOptions = {}): Promise<FleetReport> {
  const { env = process.env, timeout: silence = USUAL_SILENCE, lang = 'en' } = options;
  const { server, members: all, gap } = await rosterOf(options);
  const members = chosen(all, options.clusters);
  const ruleSet = builtInRules(options.rules);
  const seats = new Seats(options.concurrency ?? 6);
  let done = 0;
  const outcomes = await Promise.all(
    members.map(async (member) => {
      const seat = seats.reserve();
      await seat.take();
      const examination = { ruleSet, preferences: options, env, silence, seat };
      const outcome = await diagnoseMember(member, examination).finally(seat.leave);
      options.onProgress?.(++done, members.length, member.name);
      return outcome;
    }),
  );
  const gaps = gap ? [{ source: gap.source, reason: gap.reason[lang] }] : [];
  return mergeFleet(outcomes, { server, gaps, language: lang, rules: ruleSet });
}
