import { isPlainSetting, originOf } from '../masking/plain-values.js';
import type { Span } from './spans.js';
import { isHarmless, looksLikePassword } from './values.js';

/** A variable in a shell, in an env file or in `kubectl describe`, and the value of one in YAML. */
const VARIABLE =
  /(?<![\w.-])([A-Z][A-Z\d_]{2,80})=("[^"]*"|'[^']*'|\S+)|^[\s>]+([A-Z][A-Z\d]*_[A-Z\d_]+): +(\S.*)|^[\s>]+(value): +(\S.*)/dg;
const WORD = /[^\s"'`,;=:()[\]{}]+/g;
const LONE_WORD = /^[\s>]*(?:- )?((?=\S*\d)[^\s:/.-]{6,})$/d;

/**
 * What could be a secret in a line that is shown only because it is next to evidence. No finding rests on such a
 * line, so it keeps less: no variable's value but plain settings, and no word that is made like a password.
 */
export function doubtfulIn(line: string): Span[] {
  const variables = [...line.matchAll(VARIABLE)].flatMap((match): Span[] => {
    const at = [1, 3, 5].find((group) => match[group]) as number;
    const value = (match[at + 1] as string).replace(/^["']|["']$/g, '');
    const isPlain =
      isHarmless(value) || value[0] === '<' || isPlainSetting(match[at] as string, value) || originOf(value) === value;
    return isPlain ? [] : [match.indices?.[at + 1] as Span];
  });
  const words = [...line.matchAll(WORD)].flatMap(({ 0: word, index }): Span[] =>
    looksLikePassword(word) && !/[a-z][A-Z][a-z]{2}|^i[Zz]|\.\w|^\d+[KMG]i/.test(word)
      ? [[index, index + word.length]]
      : [],
  );
  const alone = LONE_WORD.exec(line)?.indices?.[1];
  return [...variables, ...words, ...(alone ? [alone] : [])];
}
