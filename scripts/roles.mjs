// Writes the roles in deploy/ from what the rules need. `npm run docs` runs it.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { evaluate } from './catalogue.mjs';

const LONGEST_LINE = 80;

/** In a form that the formatter leaves as it is. */
function list(names, indent) {
  const line = ` [${names.join(', ')}]`;
  return line.length <= LONGEST_LINE ? line : names.map((name) => `\n${indent}- ${name}`).join('');
}

/** Each file with the text that it should have. */
export function roleFiles(kinds) {
  const groups = new Map();
  for (const { kind, apiVersion, plural } of kinds) {
    const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '""';
    if (kind !== 'Secret') groups.set(group, [...(groups.get(group) ?? []), plural].sort());
  }
  const rule = (group, names, verb) =>
    `  - apiGroups: [${group}]\n    resources:${list(names, '      ')}\n    verbs: [${verb}]\n`;
  const rules = [rule('""', ['pods/log'], 'get'), ...[...groups].map(([group, names]) => rule(group, names, 'list'))];
  const [heading] = readFileSync('deploy/chart/kinds.yaml', 'utf8').split('\n');
  return {
    'deploy/rbac.yaml': readFileSync('deploy/rbac.yaml', 'utf8').replace(/(?<=^rules:\n).*?(?=^---)/ms, rules.join('')),
    'deploy/chart/kinds.yaml': `${heading}\n${[...groups].map(([group, names]) => `${group}:${list(names, '  ')}\n`).join('')}`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { CHECKED_KINDS } = await evaluate("export { CHECKED_KINDS } from '../sources/cluster/checked-kinds.js';");
  for (const [file, text] of Object.entries(roleFiles(CHECKED_KINDS))) writeFileSync(file, text);
}
