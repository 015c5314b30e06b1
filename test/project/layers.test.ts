import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const CORE = ['text', 'model', 'rules', 'engine', 'report'];
/** What each folder of src may import besides itself. */
const MAY_IMPORT = {
  ...Object.fromEntries(CORE.map((layer, i) => [layer, CORE.slice(0, i)])),
  transport: ['text', 'model'],
  sources: ['text', 'model', 'transport'],
  repair: [...CORE, 'transport', 'sources'],
  apps: [...CORE, 'transport', 'sources', 'repair'],
};

const IMPORT = /(?:^(?:import|export|\})[^'\n]*from |^import |\b(?:import|require)\()'([^']+)'/gm;
const importsIn = (text) => Array.from(text.matchAll(IMPORT), ([, path]) => path);
const files = readdirSync('src', { recursive: true }).filter((file) => /\.tsx?$/.test(file) && file.includes(sep));
const textOf = (file) => readFileSync(join('src', file), 'utf8');

function breachesOf(file, text) {
  const [layer] = file.split(sep);
  if (!MAY_IMPORT[layer]) return [`${file}: its folder is no layer`];
  return importsIn(text).flatMap((path) => {
    const [target, inside] = path.startsWith('.') ? join(dirname(file), path).split(sep) : [];
    const isAllowed = target
      ? [layer, ...MAY_IMPORT[layer]].includes(target) || (!inside && target.includes('.generated.'))
      : !(CORE.includes(layer) && isBuiltin(path));
    return isAllowed ? [] : `${file} imports ${path}`;
  });
}

/** One cycle for each import that closes one. Imports of types count too. */
function cyclesIn(graph) {
  const [done, cycles] = [new Set(), []];
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (path.includes(file) || done.has(file)) return;
    for (const next of graph.get(file) ?? []) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

test('imports flow one way, and the core imports nothing of Node', () => {
  expect(files.length).toBeGreaterThan(300);
  expect(files.flatMap((file) => breachesOf(file, textOf(file)))).toEqual([]);
});

test('no files import each other in a circle', () => {
  const bare = (path) => path.replace(/\.[jt]sx?$/, '');
  const importsOf = (file) => importsIn(textOf(file)).map((path) => bare(join(dirname(file), path)));
  expect(cyclesIn(new Map(files.map((file) => [bare(file), new Set(importsOf(file))])))).toEqual([]);
  expect(cyclesIn(new Map(Object.entries({ a: ['b'], b: ['c'], c: ['b'] })))).toEqual(['b > c > b']);
});

test('the folders of test mirror those of src', () => {
  const folders = readdirSync('test', { recursive: true }).flatMap((file) =>
    file.endsWith('.test.ts') ? dirname(file) : [],
  );
  expect(folders.filter((folder) => folder === '.' || !existsSync(join('src', folder)))).toEqual(
    folders.filter((folder) => folder === 'project'),
  );
});

test.each([
  "import { a } from '../engine/a.js';",
  "import type {\n  A,\n} from '../apps/cli/a.js';",
  "export { a } from '../index.js';",
  "const a = await import('../sources/a.js');",
  "import { readFile } from 'node:fs';",
  "import 'fs';",
])('a rule may not say %j', (line) => {
  expect(breachesOf(join('rules', 'a.ts'), line)).toHaveLength(1);
});
