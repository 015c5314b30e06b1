import type { Rule } from '../../rules/rule.js';
import type { Sighting } from '../match/tally.js';

/** `*` stands for any text. Written without a regular expression, so that it stays linear. */
export function matchesGlob(glob: string, text: string): boolean {
  const [head = '', ...parts] = glob.split('*');
  const tail = parts.pop();
  if (tail === undefined) return glob === text;
  let position = head.length;
  for (const part of parts) {
    const at = text.indexOf(part, position);
    if (at < 0) return false;
    position = at + part.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && text.length - tail.length >= position;
}

/** Splits `ID`, `Kind/[NAMESPACE/]NAME` or `ID@Kind/...`. A kind begins with a capital, and an id never does. */
export function parseIgnore(entry: string): { finding: string; subject?: string } {
  const at = entry.search(/(?:^|@)[A-Z]\w*\//);
  if (at < 0) return { finding: entry };
  return { finding: entry.slice(0, at) || '*', subject: entry.slice(at).replace('@', '') };
}

export function ignoring(entries: readonly string[]): (rule: Rule, key: string, sighting: Sighting) => boolean {
  const filters = entries.map(parseIgnore);
  return ({ id }, key, { subject, place }) =>
    filters.some(({ finding, subject: glob }) => {
      if (!matchesGlob(finding, id) && !matchesGlob(finding, key)) return false;
      const names = [
        subject && `${subject.kind}/${subject.name}`,
        subject?.namespace && `${subject.kind}/${subject.namespace}/${subject.name}`,
        place.namespace && `Namespace/${place.namespace}`,
        place.node && `Node/${place.node}`,
      ];
      return glob === undefined || names.some((name) => name && matchesGlob(glob, name));
    });
}
