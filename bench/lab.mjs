import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const isInLab = existsSync('/run/units/kube-apiserver');

/** Runs this script again, inside a fresh lab. By default that has a control plane and no node. */
export function rerunInLab({ args = process.argv.slice(2), node = false } = {}) {
  const env = { ...process.env, LAB_DIR: mkdtempSync(join(tmpdir(), 'kubevet-bench-')) };
  const lab = (...words) => spawnSync('e2e/lab/lab', words, { env, stdio: 'inherit' }).status ?? 1;
  // An interrupt ends the child, and the lab is still taken down.
  process.once('SIGINT', () => {});
  process.exitCode ||=
    lab('install') ||
    lab('up', ...(node ? [] : ['--no-node'])) ||
    lab('exec', process.execPath, process.argv[1], ...args);
  lab('down');
}

/** For objects without kubelets, whose nodes it would mark as lost. */
export const stopControllers = () => execFileSync('systemctl', ['stop', 'kube-controller-manager']);
