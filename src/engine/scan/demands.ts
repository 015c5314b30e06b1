import type { Pattern } from '../../rules/pattern.js';
import type { Matcher } from '../match/matcher.js';
import type { Filter } from './filter.js';

const utf8 = new TextEncoder();

/** Writes what messages demand of a line into the filter's memory, as sieve.wat reads it. Each method gives an address. */
export class DemandWriter {
  private readonly literals = new Map<string, [address: number, length: number]>();
  private readonly outlined = new Map<readonly Pattern[], number>();

  constructor(private readonly filter: Filter) {}

  /** The numbers, and a 0 that ends them. */
  list(numbers: readonly number[]): number {
    return this.filter.store(Int32Array.from([...numbers, 0]));
  }

  /** The demand of some alternatives of a message: SUITS_LOG, OWN, WITH, NEAR and WITHOUT. */
  demand(matcher: Matcher, alternatives: readonly Pattern[]): number {
    const { with: companions, near, without } = matcher.conditions;
    const parts = [alternatives, companions?.patterns, near?.patterns, without.patterns];
    return this.list([Number(matcher.suits('log')), ...parts.map((one) => (one ? this.outlines(one) : 0))]);
  }

  /** An outline is its size, whether its pattern is nothing but its literals with any text between, and those. */
  private outlines(patterns: readonly Pattern[]): number {
    const outlineOf = ({ runs, literals }: Pattern): number[] => {
      const isExact = runs.every(({ parts }) => parts.length === 1) && literals.length === runs.length;
      return [8 + literals.length * 8, Number(isExact), ...literals.flatMap((text) => this.literal(text))];
    };
    const address = this.outlined.get(patterns) ?? this.list(patterns.flatMap(outlineOf));
    this.outlined.set(patterns, address);
    return address;
  }

  private literal(text: string): [address: number, length: number] {
    let literal = this.literals.get(text);
    if (!literal) {
      const bytes = utf8.encode(text);
      literal = [this.filter.store(bytes), bytes.length];
      this.literals.set(text, literal);
    }
    return literal;
  }
}
