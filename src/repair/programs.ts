import { execFile } from 'node:child_process';
import { SYSTEM_FOLDERS } from '../sources/node/programs.js';
import { quoted } from '../text/shell-word.js';
import { SECOND } from '../text/time.js';
import { Failed } from './run/halt.js';

export interface Invocation {
  /** The program and its arguments. No shell sees them. */
  argv: string[];
  env?: Record<string, string> | undefined;
  input?: string | undefined;
  /** After this long it is killed. 120 by default. */
  seconds?: number | undefined;
}

export const USUAL_SECONDS = 120;

/** As it would be typed. */
export const commandLine = ({ argv, env = {} }: Invocation): string =>
  [...Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`), ...argv.map(quoted)].join(' ');

/** Runs a program, and gives all that it printed. Throws `Failed` unless it exits with 0. */
export function runProgram({ argv, env, input, seconds = USUAL_SECONDS }: Invocation): Promise<string> {
  const [program = '', ...args] = argv;
  const PATH = [process.env.PATH || [], SYSTEM_FOLDERS].flat().join(':');
  const options = {
    env: { ...process.env, PATH, LC_ALL: 'C', ...env },
    timeout: seconds * SECOND,
    maxBuffer: 64 << 20,
  };
  return new Promise((done, fail) => {
    const child = execFile(program, args, { ...options, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (!error) return done(stdout + stderr);
      const said = (stderr.trim() || stdout.trim()).slice(-600) || `${error.signal ?? error.code}`;
      const reason =
        error.code === 'ENOENT'
          ? { en: `${program} is not installed, or not on the PATH.`, zh: `${program} 没有安装，或不在 PATH 中。` }
          : error.killed
            ? { en: `${program} did not end within ${seconds} s.`, zh: `${program} 在 ${seconds} 秒内没有结束。` }
            : { en: `${program} failed: ${said}`, zh: `${program} 执行失败：${said}` };
      fail(new Failed(reason));
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}
