// What is concluded from every example, frozen. `npx vitest run golden -u` writes it anew: read the difference, and keep it
// only where the report has become right. Each rule's own test covers its words and commands.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diagnose, listRules } from '../../src/index.js';

const DECIDED = ['key', 'status', 'confidence', 'count', 'facts', 'subjects', 'causedBy', 'firstSeen', 'lastSeen'];

async function conclusionOf(name, text) {
  const { findings } = await diagnose([{ name: 'input', bytes: Buffer.from(text) }], { now: new Date('2025-06-01') });
  const lines = findings.map((finding) => JSON.stringify(DECIDED.map((field) => finding[field])));
  return `${name}\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

async function expectGolden(name, inputs) {
  const conclusions = await Promise.all(inputs.map((input) => conclusionOf(...input)));
  await expect(conclusions.join('')).toMatchFileSnapshot(`${process.cwd()}/test/fixtures/golden/${name}.txt`);
}

test('the posts', () => {
  const posts = readdirSync('test/fixtures/posts').map((name) => `test/fixtures/posts/${name}`);
  return expectGolden(
    'posts',
    ['examples/paste.txt', ...posts].map((path) => [path, readFileSync(path, 'utf8')]),
  );
});

const ids = listRules().map(({ id }) => id);

test.each([...new Set(ids.map((id) => id.split('/')[0]))])(
  "the examples of %s, each with its follow-up's output",
  async (family) => {
    const inputs = [];
    for (const id of ids.filter((one) => one.startsWith(`${family}/`))) {
      const { match, followUp } = (await import(`${process.cwd()}/src/rules/${id}.ts`)).examples;
      inputs.push(...match.map(({ input }, i) => [`${id} ${i + 1}`, input]));
      if (followUp) inputs.push([`${id} followed up`, `${match[0].input}\n\n${followUp.output}`]);
    }
    await expectGolden(family, inputs);
  },
);
