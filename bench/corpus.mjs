// Large logs for the benchmark, made of a real control plane's lines, with faults at a chosen rate.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { diagnoseText, explain, listRules } from '../dist/index.js';
import { evaluate, ruleIds } from '../scripts/catalogue.mjs';

const COMPLAINT = /^[WEF]\d{4} |level=(?:warn|error)| [WE] \| /;
/** Lines without a header stay with the line before them. */
const BETWEEN_RECORDS = /\n(?=[IWEF]\d{4} |time=|(?:raft)?\d{4}[-/])/;

function randomNumbers(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const isFault = (line) => diagnoseText(line).findings.length > 0;

/** The captured lines that are no fault, harmless complaints among them, and one-line faults from the rules' examples. */
export async function loadLines() {
  const captured = gunzipSync(readFileSync(new URL('control-plane.log.gz', import.meta.url))).toString();
  const calm = captured
    .trim()
    .split(BETWEEN_RECORDS)
    .filter((record) => !isFault(record));
  const ids = ruleIds();
  const { all } = await evaluate(
    `${ids.map((id, i) => `import { examples as of${i} } from './${id}.js';`).join('\n')}
    export const all = [${ids.map((_, i) => `of${i}`)}];`,
  );
  const faults = all
    .flatMap(({ match }) => match.map(({ input }) => input))
    .filter((input) => !input.includes('\n'))
    .map((input) => `E1225 14:32:20.288081    3794 kubelet.go:291] ${input}`)
    .filter(isFault);
  return {
    routine: calm.filter((line) => !COMPLAINT.test(line)),
    complaints: calm.filter((line) => COMPLAINT.test(line)),
    faults,
  };
}

const spread = (items, count) => Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);

/**
 * Writes a log in which one record in `every` is a fault, and a quarter of the others are warnings or errors. The faults
 * are `kinds` messages, each about one of `pods` pods. `tag`, if given, makes something to add to each.
 */
export function writeLog(path, bytes, { routine, complaints, faults }, { every, kinds = 25, pods = 40, tag }) {
  const chosen = spread(faults, kinds);
  const random = randomNumbers(1);
  const descriptor = openSync(path, 'w');
  const at = { routine: 0, complaints: 0 };
  const fault = () => `${chosen[random(kinds)]} pod="shop/web-${random(pods)}"${tag?.(random) ?? ''}`;
  const next = () => {
    if (!random(every)) return fault();
    return random(4) ? routine[at.routine++ % routine.length] : complaints[at.complaints++ % complaints.length];
  };
  for (let written = 0; written < bytes; )
    written += writeSync(descriptor, `${Array.from({ length: 5000 }, next).join('\n')}\n`);
  closeSync(descriptor);
}

/** Phrases that the rules spell out, spread evenly over them, for ripgrep to search. */
export function errorPhrases(count) {
  const longestLiteral = (pattern) =>
    pattern
      .split(/\{[^}]*\}|<[^>]*>|\.\.\./)
      .reduce((best, part) => (part.trim().length > best.length ? part.trim() : best), '');
  const all = listRules().flatMap(({ id }) => explain(id).messages.map(longestLiteral));
  return spread(
    [...new Set(all)].filter(({ length }) => length >= 12),
    count,
  );
}
