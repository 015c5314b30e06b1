import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('V8 accepts the code cache that the build made', () => {
  const probe = `process.argv = ['node', 'kubevet', '--version'];
    console.log(require('./dist/kubevet.cjs').script.cachedDataRejected);`;
  expect(execFileSync(process.execPath, ['-e', probe], { encoding: 'utf8' }).split('\n')).toContain('false');
});
