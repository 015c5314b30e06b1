import { holdsAny, type Span } from './spans.js';
import { isHarmless, isMessageWord, looksLikePassword, valueAt } from './values.js';

const ENGLISH_MARKERS = ['pass', 'pw', 'token', 'secret', 'key', 'cred', 'login', 'log in', 'logged in'];
const CHINESE_MARKERS = ['密', '秘', '口令', '令牌', '凭', 'token', 'pass', 'key', 'secret'];

/** "The password for admin is", "token was set to". */
const TELLING =
  /\b(pass(?:word|wd|phrase)?|pwd?|token|(?:api|access|secret|license) key|(?:client|shared) secret)(?:(?: (?:is|was) (?:generated|created|set))? (?:for|of)(?: [^\s:]{1,64}){1,4}?)?(?: (?:is|was|has been|will be)(?: now| still| just)?(?: (?:re)?set to| changed to)?:?| (?:(?:re)?set |changed )?to:?|(?<!word|token|key|secret|pass|pwd?|wd|phrase):| ?\([^()]{1,60}\) ?:) {1,8}/gi;
/** That pattern is slow to compile, and a line needs one of each of these to match it. */
const TELLING_MARKERS = [
  'pass',
  'pw',
  'token',
  'api key',
  'access key',
  'secret key',
  'license key',
  'client secret',
  'shared secret',
];
const TELLING_VERBS = [' is', ' was', ' has been', ' will be', ' to', ' for ', ' of ', '('];
const TELLING_IN_CHINESE =
  /(?:密[码碼钥鑰]|秘钥|口令|令牌|凭[证据]|私钥)(?:[\u4e00-\u9fff]{0,8}?[是为為成到用:=]| ?\([^()]{1,20}\) ?[:=]?| {0,8}[:=|]|(?=[ "'!-~]))[: \t]{0,16}|\b(?:token|password|pwd|(?:api|access|secret|app) ?(?:key|secret)) ?[\u4e00-\u9fff]{0,4}?[是为為成:][: ]{0,4}(?<=[\u4e00-\u9fff][: ]{0,4})/gi;
const MENTION = /pass(?:word|wd|phrase)|credentials?\b|\bcreds\b|\blog(?:ged)? ?in\b|密[码碼]|口令/gi;
const WORD = /[^\s"'`,;/()\u3001-\u9fff]+/g;
/** How far after the word "password" a password is still expected. */
const REACH = 80;

function told(line: string, form: RegExp): Span[] {
  const spans: Span[] = [];
  for (const { 0: whole, 1: noun, index } of line.matchAll(form)) {
    if (index < (spans.at(-1)?.[1] ?? 0)) continue;
    const value = valueAt(line, index + whole.length);
    const rest = value && line.slice(value.span[1], value.span[1] + 32);
    if (
      !value ||
      isHarmless(value.text) ||
      isMessageWord(value.text, rest) ||
      !/^(?!\w+:\/\/|[:(]).{3}/.test(value.text)
    )
      continue;
    const goesOn = /^ [a-z]/.test(line.slice(value.span[1], value.span[1] + 2));
    const isPlainWord = !value.isQuoted && /^[A-Za-z][a-z-]*[.:]?$/.test(value.text);
    const isWeakSign =
      noun && (!/^p/i.test(noun) || (goesOn && !/ is:? +$/.test(whole)) || /(?<!set|changed) to +$/.test(whole));
    const isAddress = noun && /^[\w-]+(?:[./][\w-]+)+:?\d*$/.test(value.text) && / to +$/.test(whole);
    if (!(isPlainWord && isWeakSign) && !isAddress) spans.push(value.span);
  }
  return spans;
}

function nearMentions(line: string): Span[] {
  const spans: Span[] = [];
  let searched = 0;
  for (const { 0: mention, index } of line.matchAll(MENTION)) {
    if (index < searched) continue;
    const from = index + mention.length;
    searched = from + REACH;
    for (const { 0: word, index: at } of line.slice(from, searched + 64).matchAll(WORD))
      if (at && at < REACH && looksLikePassword(word) && !isHarmless(word))
        spans.push([from + at, from + at + word.length]);
  }
  return spans;
}

/** Secrets that a person, or a program's message, tells in words. */
export function secretsInSentences(line: string, lower: string): Span[] {
  const isChinese = /[\u4e00-\u9fff]/.test(line) && holdsAny(lower, CHINESE_MARKERS);
  if (!isChinese && !holdsAny(lower, ENGLISH_MARKERS)) return [];
  const mayTell = holdsAny(lower, TELLING_MARKERS) && holdsAny(lower, TELLING_VERBS);
  return [
    mayTell ? told(line, TELLING) : [],
    isChinese ? told(line, TELLING_IN_CHINESE) : [],
    nearMentions(line),
  ].flat();
}
