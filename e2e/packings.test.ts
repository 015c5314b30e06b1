// Files as the real xz, zstd, bzip2 and systemd write them.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnose } from '../src/index.js';
import { tar } from '../test/support/archives.js';
import { folderWith, kubevet } from '../test/support/command.js';
import { diagnoseBytes, idsOf } from '../test/support/reports.js';

const FULL = 'etcdserver: mvcc: database space exceeded\n';
const PLEG = 'PLEG is not healthy: pleg was last seen active 3m5s ago\n\n';
const calm = Array.from({ length: 30_000 }, (_, i) => `request ${(i * 2_654_435_761) % 2 ** 32} served\n`).join('');
const packed = (program, input, level = '-1') => execFileSync(program, [level, '-c'], { input, maxBuffer: 1 << 28 });

describe.each(['xz', 'zstd', 'bzip2'])('%s', (program) => {
  test.each(['-1', '-9'])('at %s gives what the plain log gives', async (level) => {
    const log = calm + FULL;
    expect(await diagnoseBytes(packed(program, log, level))).toEqual(await diagnoseBytes(log));
  });

  test('within an archive that is packed in the same way', async () => {
    const archive = await tar({
      'messages.1': packed(program, FULL),
      messages: PLEG,
      'messages.2': packed(program, calm),
    });
    const report = await diagnoseBytes(packed(program, archive));
    expect([idsOf(report).sort(), report.sources.length, report.skipped]).toEqual([
      ['etcd/quota-exceeded', 'runtime/pleg-unhealthy'],
      3,
      [],
    ]);
  });

  test('cut short, it gives what came before, and says so', async () => {
    const report = await diagnoseBytes(packed(program, FULL + calm).subarray(0, -2000));
    expect([idsOf(report), report.skipped.length]).toEqual([['etcd/quota-exceeded'], 1]);
  });

  test('of two files in one, the second is read too', async () => {
    const { findings, skipped } = await diagnoseBytes(
      Buffer.concat([packed(program, PLEG + calm), packed(program, FULL)]),
    );
    expect([findings.length, skipped.length]).toEqual([2, 0]);
  });
});

test('a binary journal is read through journalctl, and named where there is none', async () => {
  const file = join(folderWith(), 'system.journal');
  const fields = [
    '__REALTIME_TIMESTAMP=1740902400000000',
    '__MONOTONIC_TIMESTAMP=1',
    `_BOOT_ID=${'a'.repeat(32)}`,
    '_HOSTNAME=edge-7',
    'SYSLOG_IDENTIFIER=kubelet',
    '_PID=7',
  ];
  const input = `${fields.join('\n')}\nMESSAGE=${PLEG}`;
  execFileSync('/lib/systemd/systemd-journal-remote', ['--output', file, '-'], { input, stdio: 'pipe' });
  const { findings, skipped } = await diagnose([file]);
  expect([findings, skipped]).toMatchObject([
    [{ subjects: [{ name: 'edge-7' }], lastSeen: '2025-03-02T08:00:00Z' }],
    [],
  ]);
  expect(kubevet([file], { env: { PATH: '/nowhere' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('journalctl --file'),
  });
});
