import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reference } from '../../scripts/reference.mjs';
import { kubevet } from '../support/command.js';

const read = (file) => readFileSync(file, 'utf8');

test('the rule reference is up to date; "npm run docs" writes it', () => {
  expect(read('docs/rules.md') === reference()).toBe(true);
});

test.each(['README.md', 'README.zh.md'])('%s shows what its command really prints', (file) => {
  const [, args, shown] = /node dist\/kubevet\.cjs ([^\n]*)\n.*?```text\n(.*?)```/s.exec(read(file));
  const { stdout } = kubevet(args.split(' '));
  for (const part of shown.split('[…]\n')) expect(stdout).toContain(part);
});

test('every link between pages leads to a file', () => {
  const pages = ['README.md', 'README.zh.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((page) =>
    page.endsWith('.md'),
  );
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
  );
  expect(targets.filter((path) => !existsSync(path))).toEqual([]);
});
