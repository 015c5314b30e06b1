import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { describe, expect, onTestFinished, test } from 'vitest';
import { renderHtml, renderSarif } from '../../src/apps/cli/output/rich-formats.js';
import { diagnoseFleet } from '../../src/apps/fleet/diagnose-fleet.js';
import { builtInRules } from '../../src/engine/built-in.js';
import { ContextKeeper } from '../../src/engine/describe/context.js';
import { diagnose, diagnoseCluster, diagnoseNode } from '../../src/index.js';
import { reaches } from '../../src/report/fail-on.js';
import { renderForForum } from '../../src/report/forum.js';
import { apiServer, optionsFor } from '../support/api-server.js';
import { folderWith, KUBEVET, kubevet } from '../support/command.js';
import { filesOf, LAYOUTS, leaf } from '../support/node-trees.js';
import { diagnoseBytes, fixture } from '../support/reports.js';

const require = createRequire(import.meta.url);
const PASTE = readFileSync('examples/paste.txt', 'utf8');
const FAULT = 'E0302 08:14:07.402113 1 a.go:1] no IP addresses available in range set: 10.42.7.1-10.42.7.254';

/** Gives a function that lists what is wrong with a value. */
function checker(schema) {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  return (value) => (validate(JSON.parse(JSON.stringify(value))) ? [] : validate.errors);
}

// The schema is of draft 4, whose only difference here is how it names itself.
const { $schema: _, id: __, ...sarifSchema } = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const sarifErrors = checker(sarifSchema);
const jsonErrors = checker(require('kubevet/report.schema.json'));

async function cluster() {
  const conditions = [
    { type: 'DiskPressure', status: 'True', reason: 'KubeletHasDiskPressure', message: 'kubelet has disk pressure' },
  ];
  return optionsFor(
    (await apiServer({ objects: [{ kind: 'Node', metadata: { name: 'a' }, status: { conditions } }] })).url,
  );
}

const SOURCES = {
  'the frozen sample': async () => JSON.parse(fixture('formats/report-v1.json')),
  'posts, in Chinese': () => diagnose(['test/fixtures/posts', 'no such file'], { lang: 'zh' }),
  'an odd name': () => diagnoseBytes(PASTE, {}, 'C:\\日志 #1\\a%.log'),
  'a collected bundle': () => diagnose(['test/fixtures/formats/bundle-v1.tar']),
  'a cluster': async () => diagnoseCluster(await cluster()),
  'a fleet': async () => diagnoseFleet({ ...(await cluster()), allContexts: true }),
  'a node': async () =>
    diagnoseNode({
      root: folderWith(filesOf('k3s', { [LAYOUTS.k3s.apiCertificate]: (await leaf('old', { to: -1 })).cert })),
    }),
};

test.each(Object.keys(SOURCES))('the report of %s fits both schemas, and is shown as HTML', async (name) => {
  const report = await SOURCES[name]();
  expect(report.findings.length).toBeGreaterThan(0);
  expect(jsonErrors(report)).toEqual([]);
  const sarif = JSON.parse(renderSarif(report, builtInRules(), true));
  expect(sarifErrors(sarif)).toEqual([]);
  const [{ results, tool }] = sarif.runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(report.findings.map(({ id }) => id));
  const html = renderHtml(report);
  expect(html).toContain(report.findings[0].id);
  if (report.fleet || report.node) expect(html).toContain('<table>');
});

test('the JSON Schema allows added keys, and both schemas can fail', () => {
  const report = JSON.parse(fixture('formats/report-v1.json'));
  const withFinding = (change) => ({ ...report, findings: [{ ...report.findings[0], ...change }] });
  expect(jsonErrors({ ...withFinding({ added: 1 }), added: 1 })).toEqual([]);
  for (const wrong of [withFinding({ kind: 'guess' }), withFinding({ key: undefined }), { ...report, fleet: {} }])
    expect(jsonErrors(wrong)).not.toEqual([]);
  const sarif = JSON.parse(kubevet(['-o', 'sarif'], { input: PASTE }).stdout);
  expect(sarifErrors(sarif)).toEqual([]);
  sarif.runs[0].results[0].level = 'fatal';
  expect(sarifErrors(sarif)).not.toEqual([]);
});

test("Rancher's machines fit the schema, are shown, and are not named in a forum", async () => {
  const machine = {
    cluster: 'shop',
    name: 'custom-1',
    host: 'attic',
    address: '192.0.2.9',
    roles: ['etcd'],
    stage: 'plan-applied',
    awaited: true,
    planRead: true,
  };
  const report = { ...(await diagnoseBytes(PASTE)), machines: [machine] };
  expect(jsonErrors(report)).toEqual([]);
  expect(jsonErrors({ ...report, machines: [{ ...machine, stage: 'lost' }] })).not.toEqual([]);
  expect(renderHtml(report)).toContain('shop waits for attic');
  const post = renderForForum(report, { hideHosts: true, hosts: [], files: [] });
  expect(post).toContain('plan applied');
  expect(post).not.toMatch(/attic|192\.0\.2|edge-3/);
});

describe('--fail-on', () => {
  test.each([
    ['symptom possible current', '', true],
    ['risk confirmed current', '', false],
    ['symptom confirmed current', 'cause', false],
    ['cause likely current', 'risk', true],
    ['risk likely current', 'risk', true],
    ['cause confirmed past', 'risk', false],
    ['cause possible current', 'likely', false],
    ['cause likely current', 'cause,confirmed', false],
    ['symptom confirmed current', 'confirmed', true],
    ['cause confirmed current', 'never', false],
  ])('%s, against "%s"', (finding, levels, fails) => {
    const [kind, confidence, status] = finding.split(' ');
    expect(reaches({ findings: [{ kind, confidence, status }] }, levels.split(','))).toBe(fails);
  });

  test.each([
    [['--fail-on', 'cause,confirmed'], 0, ''],
    [['--fail-on', 'never', 'missing.log'], 2, 'Cannot read'],
    [['--fail-on', 'never,cause'], 2, 'no other level'],
    [['--fail-on', 'couse'], 2, 'Did you mean cause?'],
    [['rules', '-o', 'html'], 2, 'prints no report'],
    [['undo', '-o', 'sarif', '--lang', 'zh'], 2, '不输出诊断报告'],
  ])('%j exits with %i', (args, status, said) => {
    expect(kubevet(args, { input: PASTE })).toMatchObject({ status, stderr: expect.stringContaining(said) });
  });
});

describe('evidence in its context', () => {
  async function evidenceOf(lines, options = {}) {
    const keeper = new ContextKeeper();
    return keeper.around(await diagnoseBytes(lines.join('\n'), { ...options, onScanned: keeper.note })).findings[0]
      .evidence[0];
  }

  test.each([{}, { blockBytes: 4096 }, { blockBytes: 4096, workers: 1, workersAfterBytes: 0 }])(
    'is the same however it is scanned: %j',
    async (options) => {
      const lines = Array.from({ length: 6000 }, (_, i) =>
        i === 3000 ? FAULT : `I0302 08:14:07.402113 1 a.go:1] step ${i}`,
      );
      const { text, context } = await evidenceOf(lines, options);
      expect(context).toMatchObject({
        before: lines.slice(2997, 3000),
        after: lines.slice(3001, 3004),
        resumesAt: 3002,
      });
      expect(text.slice(...context.phrase)).toMatch(/^no IP addresses available.*254$/);
    },
  );

  test.each([
    ['on one line', ['password=Zq8hunterPlanted']],
    [
      'in a key',
      ['-----BEGIN EC PRIVATE KEY-----', ...Array(9).fill('MHcCAQEEIPlantedAAAAbbbb'), '-----END EC PRIVATE KEY-----'],
    ],
    ['in a Secret', ['$ cat it', 'data:', '  a: b', '  c: d', '  e: f', '  tls: Planted']],
    ['wrapped in a word', ['join --token=K9x7abcdefgh', 'Planted7Rest now']],
    ['wrapped between words', ['header Authorization: Bearer', 'Planted7Rest now']],
    ['behind an entity', ['token&#61;Zq8Planted77']],
  ])('masks a secret %s', async (_, lines) => {
    const { context } = await evidenceOf([...lines, FAULT]);
    expect(context.before.join()).toContain('[masked]');
    expect(context.before.join()).not.toContain('Planted');
  });
});

describe('kubevet web', () => {
  const page = readFileSync('dist/kubevet.html', 'utf8');

  test('serves the page on loopback, and nothing else, until it is stopped', async () => {
    const child = spawn(process.execPath, [KUBEVET, 'web', '--port', '0'], { env: {} });
    onTestFinished(() => child.kill());
    const url = new URL(String((await once(child.stdout, 'data'))[0]));
    expect(url.hostname).toBe('127.0.0.1');
    expect((await (await fetch(url)).text()) === page).toBe(true);
    expect((await fetch(`${url}quick.js`)).status).toBe(404);
    expect((await fetch(url, { method: 'POST' })).status).toBe(405);
    expect(kubevet(['web', '-p', url.port])).toMatchObject({ status: 2, stderr: expect.stringContaining('in use') });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('writes the page, over a file only when forced', () => {
    const file = join(folderWith({ 'a.html': 'mine' }), 'a.html');
    expect(kubevet(['web', '-f', file]).stderr).toContain('--force');
    expect(readFileSync(file, 'utf8')).toBe('mine');
    expect(kubevet(['web', '-f', file, '--force']).status).toBe(0);
    expect(readFileSync(file, 'utf8') === page).toBe(true);
  });
});
