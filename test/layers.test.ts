import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

/** What each folder of src may import besides itself. */
const MAY_IMPORT = {
  evidence: [],
  rules: ['evidence'],
  diagnosis: ['evidence', 'rules'],
  report: ['evidence', 'rules', 'diagnosis'],
  sources: ['evidence', 'rules', 'diagnosis'],
  repair: ['evidence', 'rules', 'diagnosis', 'report', 'sources'],
  airgap: ['evidence', 'rules', 'diagnosis', 'report', 'sources'],
  watch: ['evidence', 'rules', 'diagnosis', 'report', 'sources'],
  web: ['evidence', 'rules', 'diagnosis', 'report', 'sources'],
  mcp: ['evidence', 'rules', 'diagnosis', 'report', 'sources', 'repair'],
  cli: ['evidence', 'rules', 'diagnosis', 'report', 'sources', 'repair', 'airgap', 'watch', 'web', 'mcp'],
};
const RUN_IN_A_BROWSER = ['evidence', 'rules', 'diagnosis', 'report'];

function breachesOf(file, text) {
  const [layer] = file.split(sep);
  if (!MAY_IMPORT[layer]) return [`${file}: its folder is no layer`];
  const isPortable = RUN_IN_A_BROWSER.includes(layer);
  const imports = [
    ...text.matchAll(/(?:^(?:import|export|\})[^'\n]*from |^import |\b(?:import|require)\()'([^']+)'/gm),
  ];
  return imports.flatMap(([, path]) => {
    const [target, inside] = path.startsWith('.') ? join(dirname(file), path).split(sep) : [];
    const isAllowed = target
      ? [layer, ...MAY_IMPORT[layer]].includes(target) || (!inside && target.includes('.generated.'))
      : !(isPortable && isBuiltin(path));
    return isAllowed ? [] : `${file} imports ${path}`;
  });
}

test('imports flow one way, and the engine imports nothing of Node', () => {
  const files = readdirSync('src', { recursive: true }).filter((file) => /\.tsx?$/.test(file) && file.includes(sep));
  expect(files.length).toBeGreaterThan(300);
  expect(files.flatMap((file) => breachesOf(file, readFileSync(join('src', file), 'utf8')))).toEqual([]);
});

test.each([
  "import { a } from '../diagnosis/a.js';",
  "import type {\n  A,\n} from '../cli/a.js';",
  "export { a } from '../index.js';",
  "const a = await import('../sources/a.js');",
  "import { readFile } from 'node:fs';",
  "import 'fs';",
])('a rule may not say %j', (line) => {
  expect(breachesOf(join('rules', 'a.ts'), line)).toHaveLength(1);
});
