// Seeded fuzzing of the parsers that are ours. Whatever the bytes, there is a report, and never an exception.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { diagnose, InputError, parseRules, renderMarkdown, renderTerminal } from '../../src/index.js';
import { JsonSplitter } from '../../src/sources/files/json-splitter.js';
import { YamlSplitter } from '../../src/sources/files/yaml-splitter.js';
import { tar, tarGz, zip } from '../support/archives.js';
import { fixture } from '../support/reports.js';

const seeded = (numRuns) => ({ seed: 20_250_302, numRuns, endOnFailure: true });
const edits = fc.array(
  fc.record({
    at: fc.nat(),
    drop: fc.oneof(fc.nat(3), fc.nat(400)),
    put: fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom('\n', '"', '\\', '{', '[', '}', ': ', '- ', '99', '\x1b[', '&#', '*a', '证').map(Buffer.from),
    ),
  }),
  { minLength: 1, maxLength: 6 },
);
const edited = (original, changes) =>
  changes.reduce((bytes, { at, drop, put }) => {
    const start = at % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, start), put, bytes.subarray(start + drop)]);
  }, Buffer.from(original));

async function expectAReport(bytes) {
  const report = await diagnose([{ name: 'input', bytes }]);
  expect(renderTerminal(report) + renderMarkdown(report)).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/);
  expect(JSON.stringify(report.skipped)).not.toContain('a bug in kubevet');
  for (const { count } of report.findings) expect(Number.isSafeInteger(count) && count > 0).toBe(true);
}

const objects = {
  apiVersion: 'v1',
  kind: 'List',
  items: [
    {
      kind: 'Pod',
      metadata: { name: 'a', namespace: 'b', creationTimestamp: '2025-03-02T07:00:00Z', labels: { app: 'a' } },
      spec: { nodeName: 'n', containers: [{ name: 'c', image: 'i' }] },
      status: {
        phase: 'Pending',
        conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: '2025-03-02T07:00:00Z' }],
        containerStatuses: [
          { name: 'c', restartCount: 2, state: { waiting: { reason: 'ErrImagePull', message: 'm' } } },
        ],
      },
    },
    { kind: 'Node', metadata: { name: 'n' }, status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } },
    {
      kind: 'Service',
      metadata: { name: 's', namespace: 'b' },
      spec: { selector: { app: 'a' }, ports: [{ port: 1 }] },
    },
    {
      kind: 'Event',
      metadata: { name: 'e', namespace: 'b' },
      involvedObject: { kind: 'Pod', name: 'a', namespace: 'b', fieldPath: 'spec.containers{c}' },
      type: 'Warning',
      message: 'Back-off pulling image "i"',
      count: 3,
      lastTimestamp: '2025-03-02T08:00:00Z',
    },
  ],
};
const files = { 'a.log': fixture('posts/pod-addresses.txt'), 'b.json': JSON.stringify(objects) };
const examples = Object.values(import.meta.glob('../../src/rules/*/*.ts', { eager: true })).flatMap(({ examples }) =>
  examples.match.map(({ input }) => input),
);

test.each([
  ['text', 1500, async () => examples],
  ['JSON and YAML', 400, async () => [JSON.stringify(objects, null, 2), stringify(objects)]],
  ['archives', 300, () => Promise.all([tar, tarGz, zip].map((packed) => packed(files)))],
])('damaged %s give a report', async (_, runs, samples) => {
  const sample = fc.constantFrom(...(await samples()));
  await fc.assert(
    fc.asyncProperty(sample, edits, (original, changes) => expectAReport(edited(original, changes))),
    seeded(runs),
  );
});

test('objects with a field of any other type give a report', async () => {
  const pathsIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
      : [];
  for (const path of pathsIn(objects)) {
    for (const odd of [null, -1e300, '\x1b[2J\x07', true, [], [null], {}, { toString: 1 }]) {
      const copy = structuredClone(objects);
      path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = odd;
      await expectAReport(Buffer.from(JSON.stringify(copy, null, 1))).catch((error) => {
        throw new Error(`${path.join('.')} = ${JSON.stringify(odd)}`, { cause: error });
      });
    }
  }
});

const items = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 }), { maxLength: 5 });

test('a JSON list splits into the items that JSON.parse sees, wherever its chunks end', () => {
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 40 }), fc.nat(2), (list, size, indent) => {
      const bytes = Buffer.from(JSON.stringify({ other: [{ a: 1 }], items: list, kind: 'List' }, null, indent));
      const pieces = [];
      const splitter = new JsonSplitter(1, ({ text }) => pieces.push(JSON.parse(text)));
      for (let at = 0; at < bytes.length; at += size) splitter.push(bytes.subarray(at, at + size));
      expect(pieces).toEqual([...JSON.parse(bytes).items, { other: [{ a: 1 }], items: [], kind: 'List' }]);
    }),
    seeded(300),
  );
});

test('a YAML list splits into the items that a whole parse sees', () => {
  fc.assert(
    fc.property(items, fc.boolean(), (list, indentSeq) => {
      const text = stringify({ items: list, kind: 'List' }, { indentSeq });
      const pieces = [];
      const splitter = new YamlSplitter((piece) => piece.isItem && pieces.push(...parse(piece.text)));
      for (const [i, line] of text.split('\n').entries()) splitter.push(line, i + 1);
      splitter.end();
      expect(pieces).toEqual(parse(text).items);
    }),
    seeded(300),
  );
});

test('a damaged rule file loads, or is refused with its line', () => {
  fc.assert(
    fc.property(edits, (changes) => {
      try {
        expect(parseRules(edited(fixture('formats/rules-v1.yaml'), changes).toString()).length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/rules\.yaml:\d+: /);
      }
    }),
    seeded(400),
  );
});
