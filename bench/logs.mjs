// node bench/logs.mjs [--megabytes N] [--runs N] [--worst]
// Whole diagnoses of large logs, beside ripgrep and gzip. It needs rg, tar and gzip.
import { execFileSync } from 'node:child_process';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import { errorPhrases, loadLines, writeLog } from './corpus.mjs';
import { KUBEVET, reportAndMemory, sideBySide } from './measure.mjs';

const { values: flags } = parseArgs({
  options: {
    megabytes: { type: 'string', default: '1000' },
    runs: { type: 'string', default: '5' },
    worst: { type: 'boolean' },
  },
});
const bytes = Number(flags.megabytes) * 1e6;
const folder = mkdtempSync(join(tmpdir(), 'kubevet-bench-'));
const [log, archive, phrases] = ['node.log', 'logs.tar.gz', 'phrases'].map((name) => join(folder, name));
const round = (value) => Number(value.toFixed(2));
const faultsIn = ({ findings }) => findings.reduce((sum, { count }) => sum + count, 0);

async function compare(input, file, baseline) {
  const { report, megabytes } = await reportAndMemory([file]);
  const [ours, theirs] = await sideBySide([[process.execPath, KUBEVET, file], baseline], Number(flags.runs));
  const times = { seconds: round(ours), [baseline[0]]: round(theirs), ratio: round(ours / theirs) };
  return { input, ...times, megabytes, findings: report.findings.length, occurrences: faultsIn(report) };
}

async function* tenTimes(file) {
  for (let i = 0; i < 10; i++) yield* createReadStream(file, { highWaterMark: 1 << 20 });
}

try {
  const lines = await loadLines();
  writeFileSync(phrases, errorPhrases(500).join('\n'));
  const besideRipgrep = (input, shape) => {
    writeLog(log, bytes, lines, shape);
    return compare(input, log, ['rg', '-c', '-F', '-f', phrases, log]);
  };
  const rows = [await besideRipgrep('1 fault in 500 lines', { every: 500 })];
  execFileSync('tar', ['-C', folder, '-czf', archive, 'node.log']);
  rows.push(await compare('the same as .tar.gz', archive, ['gzip', '-dc', archive]));
  const { report, megabytes } = await reportAndMemory([], (input) => pipeline(tenTimes(log), input));
  rows.push({
    input: 'the same, ten times over',
    megabytes,
    findings: report.findings.length,
    occurrences: faultsIn(report),
  });
  rows.push(await besideRipgrep('1 fault in 5 lines', { every: 5 }));
  if (flags.worst) {
    rows.push(
      await besideRipgrep("1 in 500, every rule's faults", { every: 500, kinds: lines.faults.length, pods: 5 }),
    );
    const word = (random, radix) => (2 ** 28 + random(2 ** 31)).toString(radix);
    const id = (random) => ` id=${word(random, 16).repeat(8)}`;
    rows.push(await besideRipgrep('1 in 5, each with its own hex id', { every: 5, tag: id }));
    rows.push(await besideRipgrep('1 in 5, no two alike', { every: 5, tag: (random) => ` user=u${word(random, 36)}` }));
  }
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true });
}
