import { fingerprint, isPlainSetting, originOf } from './plain-values.js';
import { MASK } from './redact.js';
import { secretsIn } from './secret-lines.js';

/** Programs whose arguments are hosts, without a port or a scheme to show it. */
export const DIALS = /\b(?:nc|nslookup|getent|ping|dig|wget|curl|pg_isready|mysqladmin|redis-cli|wait-for[\w.-]*)\b/;

const WORD = /(?:[^\s;|&()<>"'`]|(?<=\S)[&;|()<>](?=[^\s&|;]))+/g;
const SHELL = /(?:^|\/)(?:ba|a|da|z)?sh$/;
/** A program's name comes after each of these. */
const KEYWORD = /^(?:if|then|else|elif|while|until|do|exec|sudo|busybox|!)$/;
const COMMON =
  /^(?:done|fi|for|in|esac|serve|server|agent|worker|run|start|migrate|upgrade|install|controller|manager|proxy|daemon|off|infinity|ping|hosts|exit|sleep|echo|[-=[\]{}\\]{1,2}|\$\{?\w+\}?|\$)$/;
const FLAG = /^(?:--[a-z][\w.-]{0,80}|-[a-z][a-z.-]{0,40}|-[A-Za-z]{1,3}|-\d)$/;
const PATH = /^(?:\.{0,2}\/[a-z_.][a-z\d_.-]*)(?:\/[\w.-]*)*$|^[a-z][\w/-]*\.(?:sh|py|js|jar|ya?ml|json|conf|toml)$/;
const NAME = /^[a-z][a-z\d_.-]{0,252}$/;
const FINGERPRINT = / #[0-9a-f]{1,4}$/;

interface Place {
  program: string;
  previous: string;
  isProgram: boolean;
}

function plainValue(name: string, value: string): string {
  if (!value || PATH.test(value) || isPlainSetting(name, value)) return value;
  const origin = originOf(value);
  return origin ? (origin === value ? value : `${origin}/${MASK}`) : MASK;
}

function plainWord(word: string, { program, previous, isProgram }: Place): string {
  if (FLAG.test(word) || KEYWORD.test(word) || COMMON.test(word) || (isProgram && NAME.test(word))) return word;
  const [, name, value] = /^(-{0,2}[A-Za-z][\w.-]{0,80})=(?!=*$)(.*)$/s.exec(word) ?? [];
  if (name) return `${name}=${plainValue(name, value as string)}`;
  const flag = FLAG.test(previous) ? previous : '';
  const isHost = DIALS.test(program) && NAME.test(word) && /^(?:|-h|-[a-z]*[zvq]|--spider)$/.test(flag);
  return isHost ? word : plainValue(flag, word);
}

/**
 * A command or its arguments with only what is known to be plain: programs, the names of flags, paths, numbers,
 * addresses and plain settings. An argument that lost something ends in a fingerprint, so that a change still shows.
 * `command` is what comes before `words`, or undefined if they are the command itself.
 */
export function plainArguments(words: readonly string[], command?: readonly string[]): string[] {
  const all = [...(command ?? []), ...words].map(String);
  const secrets = secretsIn(all.join(' '));
  const place: Place = { program: '', previous: '', isProgram: !command || command.length > 0 };
  let [offset, passed] = [0, 0];
  const plain = all.map((argument) => {
    const isScript = /^-[a-z]*c$/.test(place.previous) && (SHELL.test(place.program) || !place.program);
    place.isProgram ||= isScript;
    const earlier = argument.includes(MASK) ? (FINGERPRINT.exec(argument)?.[0] ?? '') : '';
    let end = 0;
    const text = argument.slice(0, argument.length - earlier.length).replace(WORD, (word, at: number) => {
      place.isProgram ||= isScript && /[;|&(\n]/.test(argument.slice(end, at));
      end = at + word.length;
      while ((secrets[passed]?.[1] ?? Infinity) <= offset + at) passed++;
      const isSecret = (secrets[passed]?.[0] ?? Infinity) < offset + end;
      const kept = plainWord(word, place);
      if (place.isProgram) place.program = word;
      place.isProgram = KEYWORD.test(word) || (place.isProgram && word.includes('='));
      place.previous = word;
      return isSecret && kept === word && !word.includes(MASK) ? word.replace(/^(-[\w.-]+=)?.*/s, `$1${MASK}`) : kept;
    });
    offset += argument.length + 1;
    const brief = text.replace(/\[masked\](?: \[masked\])+/g, MASK);
    return brief + (earlier || (brief === argument ? '' : ` ${fingerprint(argument)}`));
  });
  return plain.slice(command?.length ?? 0);
}
