import { type Pattern, patternsOf, SHORTEST_ANCHOR } from '../../rules/pattern.js';
import { isRule, type Rule } from '../../rules/rule.js';
import type { Matcher } from '../match/matcher.js';
import type { RuleSet } from '../rule-set.js';
import type { Rarity } from './rarity.js';

/** For each literal to search for, the alternatives of each message that it stands for. */
export type SearchPlan = Map<string, Map<Matcher, Pattern[]>>;

interface Choice {
  literals: string[];
  cost: number;
}

const isAscii = (literal: string): boolean => !/[^!-~]/.test(literal);

/** Noise alone makes no finding, so it is not searched for. */
function matchersOfRules(rules: RuleSet): Matcher[] {
  return [...new Set(rules.table.targets)]
    .map((target) => rules.matcher(target))
    .filter(({ recogniser }) => isRule(recogniser));
}

/** The ids that some rule takes records from. */
export function beatenIds(rules: RuleSet): Set<string> {
  return new Set(
    matchersOfRules(rules).flatMap(({ recogniser, message }) => [
      ...(message.beats ?? []),
      ...((recogniser as Rule).beats ?? []),
    ]),
  );
}

/** Chooses for each alternative the rarest literal that it cannot match without, or one of each of its companions. */
export function planSearch(rules: RuleSet, rarity: Rarity): SearchPlan {
  const rarestOf = ({ literals }: Pattern): Choice => {
    let best: Choice = { literals: [], cost: Number.POSITIVE_INFINITY };
    for (const literal of literals) {
      if (literal.length < SHORTEST_ANCHOR || !isAscii(literal)) continue;
      const { cost } = rarity.windowsOf(literal);
      if (cost < best.cost) best = { literals: [literal], cost };
    }
    return best;
  };
  const plan: SearchPlan = new Map();
  const add = (literal: string, matcher: Matcher, pattern: Pattern): void => {
    const messages = plan.get(literal) ?? new Map<Matcher, Pattern[]>();
    plan.set(literal, messages.set(matcher, [...(messages.get(matcher) ?? []), pattern]));
  };
  for (const matcher of matchersOfRules(rules)) {
    const options = matcher.message.with?.flatMap(patternsOf).map(rarestOf);
    const companions: Choice | undefined = options && {
      literals: [...new Set(options.flatMap(({ literals }) => literals))],
      cost: options.reduce((sum, { cost }) => sum + cost + 4, 0),
    };
    // An alternative with other than ASCII may have no literal to search for; a line that it matches is dirty.
    for (const pattern of patternsOf(matcher.message.match)) {
      const own = rarestOf(pattern);
      for (const literal of (companions && companions.cost < own.cost ? companions : own).literals)
        add(literal, matcher, pattern);
    }
  }
  return plan;
}
