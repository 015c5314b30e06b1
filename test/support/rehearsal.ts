// Runs a printed command in bash, where no program exists: each call is recorded, and may fail or lose the terminal.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { folderWith } from './command.js';

const STAND_INS = `
PATH=/nonexistent
test() { :; }
cd() { :; }
command_not_found_handle() {
  echo "$*" >&3
  [[ $* == "$HANG_UP_AT" ]] && kill -HUP 0
  [[ $* == "$FAIL_AT" ]] && return 1
  for word; do [[ $word ]] || return 1; done
  echo made
}`;

/** The calls that the command makes. It has a process group and a folder of its own, and no path leads out of that. */
export async function rehearse(command, { failAt = '', hangUpAt = '' } = {}) {
  const confined = command.replace(/(?<=^|[\s=>"(])(?:~\/|\/(?!dev\/null))[\w./-]+/g, (path) =>
    path.replace(/[~/]/g, '_'),
  );
  const shell = spawn('bash', ['-c', `${STAND_INS}\n${confined}`], {
    cwd: folderWith(),
    detached: true,
    env: { PATH: process.env.PATH, FAIL_AT: failAt, HANG_UP_AT: hangUpAt },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  return (await text(shell.stdio[3])).split('\n').filter(Boolean);
}
