import type { Span } from './spans.js';

/** What a message says where a secret could stand: "password: invalid", "token is empty". */
const MESSAGE_WORDS = new Set(
  `expired denied failed refused rejected revoked missing required changed updated created deleted generated
rotated accepted provided supplied specified malformed unexpected unsupported unavailable canceled cancelled
disabled enabled successfully authentication authorization validation verification a an the is are was were be
been not no yes or and of for from to in on at by as if it its with without when while which that this you your
we must should can cannot can't could couldn't will would may does doesn't did do has have had too only now
still also but so then again here there below above true false null nil none empty blank unset set invalid valid
wrong right correct incorrect bad weak short long same unknown forbidden error errors failure fail fails timeout
eof ok context rpc dial read write open stat get post put http https tls x509 oauth2 secret secrets token
password key file flag value string server client user request response status access permission resource
internal illegal mismatch match matches unauthorized etcdserver exec exit node optional hash length format
contains needs expires argument option sent found kept given bytes serviceaccount serviceaccounts configmap
configmaps namespace namespaces pod pods`.split(/\s/),
);
const SWITCH = /^(?:true|false|null|nil|none|yes|no|on|off|undefined|required|optional|~|-|\\|[|>][+-]?\d?)$/i;
/** A variable, a template or a gap that stands for the secret. */
const STAND_IN =
  /^(?:\[masked\]|\$\{|\$\(|\$[A-Z_][A-Z_\d]*$|\{\{|<[\w -]*>\W*$|<[a-z_-]*$|<[A-Z_-]*$|<set to |\*+$|\[?REDACTED|DATA\+OMITTED|%[sqv]$|\.\.\.|…)/;
const PATH = /^(?:~|\.{1,2})?\/(?:[a-z_.][\w.@-]*(?:\/[\w.@*-]*)*)?$|^[\w./-]+\.(?:pem|key|crt|json|ya?ml|conf|txt)$/;

const QUOTED = /(["'`])(.{0,4096}?)\1(?=$|[^\w"'`]|\1?["'`](?:$|\W))/dy;
/** A bare value ends at a space, at a quote that closes a text around it, or where the next pair begins. */
const BARE =
  /(?:(?!\\[nr]|["'`](?:$|[\s,;:)\]}"']|\\n)|[,;][A-Za-z][\w.-]{1,40}(?: [A-Z][a-zA-Z]{1,20}){0,2}=|<\/|<br)[^\s\u3001-\u9fff]){1,4096}/y;
const NEXT_PARAMETER = /&[\w.-]{1,40}=/;

/** `rest` is what follows the word. One that only ends as a verb does may be a password, unless a sentence goes on. */
export const isMessageWord = (word: string, rest = ''): boolean =>
  MESSAGE_WORDS.has(word.replace(/[:.,;!?)]{1,4}$/, '').toLowerCase()) ||
  /^[A-Za-z][a-z]+(?:ed|ing|ly|tion|sion|able|ible|ment)(?::| [A-Za-z]+(?![\w=])| ["'])/.test(word + rest);

/** Whether this is plainly not the secret itself. */
export const isHarmless = (value: string): boolean =>
  !value.trim() || SWITCH.test(value) || STAND_IN.test(value) || (PATH.test(value) && !/^\/\w*[A-Z\d]/.test(value));

/** Whether a word is made as people make passwords, and not as names, versions and addresses are. */
export function looksLikePassword(word: string): boolean {
  if (word.length < 6 || word.length > 256 || /[/:=\\[\]{}()<>"]|@[\w-]*\.[a-z]|^\d{4}-\d\d-/.test(word)) return false;
  if (/^(?:[IWEF]\d{4}|v?[\d.]+[A-Za-z]{0,3})$|^(?:RSA|SHA|AES|ECDSA|X|HTTP|TLSv?|PKCS|Base|Ed)-?[\d.]+$/.test(word))
    return false;
  const hasLetter = /[A-Za-z]/.test(word);
  return (
    (hasLetter && /.[!@#$%^&*+~?]./.test(word)) ||
    (/\d/.test(word) && /[A-Z]/.test(word) && /[a-z]/.test(word)) ||
    (hasLetter && /\d[!@#$*]/.test(word))
  );
}

export interface Value {
  text: string;
  span: Span;
  isQuoted: boolean;
}

/** The value that starts at `at`, without its quotes. */
export function valueAt(line: string, at: number, isInQuery = false): Value | undefined {
  QUOTED.lastIndex = at;
  const quoted = QUOTED.exec(line);
  if (quoted) return { text: quoted[2] as string, span: quoted.indices?.[2] as Span, isQuoted: true };
  // A quote that is never closed was cut off, unless it closes a text around the name.
  const start = /^["'`][^\s,)\]}]/.test(line.slice(at, at + 2)) ? at + 1 : at;
  BARE.lastIndex = start;
  const bare = BARE.exec(line)?.[0] ?? '';
  const own = isInQuery ? (bare.split(NEXT_PARAMETER, 1)[0] as string) : bare;
  const text = own.replace(/[([{]/.test(own) ? /[,;]$/ : /[,;)\]}]{1,8}$/, '');
  return text ? { text, span: [start, start + text.length], isQuoted: false } : undefined;
}
