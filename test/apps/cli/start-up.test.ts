import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMAND_NAMES } from '../../../src/apps/cli/commands/names.js';
import { kubevet } from '../../support/command.js';

/** The chunks that a run loads, each with whether V8 rejected its cache. */
function chunksOf(...args) {
  const probe = `process.argv = ${JSON.stringify(['node', 'kubevet', ...args])};
    const { chunks } = require('./dist/kubevet.cjs');
    process.on('exit', () => {
      require('node:fs').writeSync(3, JSON.stringify([...chunks].map(([name, { script }]) => [name, script.cachedDataRejected])));
      process.exitCode = 0;
    });`;
  return JSON.parse(execFileSync('sh', ['-c', '"$0" -e "$1" 3>&1 >/dev/null', process.execPath, probe]));
}

test('V8 accepts the code cache of every chunk that a paste loads', () => {
  const chunks = chunksOf('examples/paste.txt');
  expect(chunks).toContainEqual(['main.js', false]);
  expect(chunks.filter(([, isRejected]) => isRejected !== false)).toEqual([]);
});

test('a line of paths alone gives what it gives with a flag, and loads no parser of flags', () => {
  const line = ['examples/paste.txt', '-o', 'json'];
  const [plain, flagged] = [line, ['--lang', 'en', ...line]].map((args) => kubevet(args));
  expect([plain.status, plain.stdout]).toEqual([1, flagged.stdout]);
  const hasParser = (...args) => chunksOf(...args).some(([name]) => name.startsWith('program-'));
  expect([hasParser(...line), hasParser('-v', ...line)]).toEqual([false, true]);
});

test('only the HTML report loads the view', () => {
  const holdsView = (...args) =>
    chunksOf('examples/paste.txt', ...args).some(([name]) =>
      readFileSync(`dist/${name}`, 'latin1').includes('What causes what'),
    );
  expect([holdsView(), holdsView('-o', 'html')]).toEqual([false, true]);
});

test('every command is among the names that are known without loading it', () => {
  const listed = kubevet(['--help']).stdout.split('Commands:')[1].split('\n\n')[0];
  expect(Array.from(listed.matchAll(/^ {2}([a-z]+)/gm), ([, name]) => name)).toEqual(COMMAND_NAMES);
});
