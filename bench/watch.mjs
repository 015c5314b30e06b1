// sudo node bench/watch.mjs [FAULT...]: how soon kubevet watch, with the chart's rights, reports each of the lab's faults.
// sudo node bench/watch.mjs PODS: its memory and processor time on a cluster of that size that keeps changing.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isInLab, rerunInLab, stopControllers } from './lab.mjs';
import { KUBEVET, reportAndMemory } from './measure.mjs';

const FAULTS =
  'leaked-addresses cgroup-driver kubelet-name expired-certificate dead-apiservice orphan-finalizer rancher-leftovers';
const sh = async (script) => (await promisify(execFile)('bash', ['-ec', script])).stdout;
const secondsSince = (time, now = performance.now()) => ((now - time) / 1000).toFixed(1);

async function startWatch() {
  await sh(`helm template kubevet deploy/chart --set image.repository=kubevet -s templates/rbac.yaml | kubectl apply -f -
    cp $KUBECONFIG /run/watch.conf
    kubectl --kubeconfig /run/watch.conf config set-credentials watch --token "$(kubectl create token kubevet)"
    kubectl --kubeconfig /run/watch.conf config set-context --current --user watch`);
  const args = [KUBEVET, 'watch', '--kubeconfig', '/run/watch.conf', '-o', 'json', '--listen', '127.0.0.1:9797'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const notices = [];
  createInterface(child.stdout).on('line', (line) => notices.push({ ...JSON.parse(line), at: performance.now() }));
  while (!notices.length) {
    if (child.exitCode !== null) throw new Error(`kubevet watch exited with ${child.exitCode}`);
    await pause(100);
  }
  return notices;
}

async function timeFault(fault) {
  const ids = new RegExp(`^${fault} (.*)`, 'm').exec(await sh('fault list'))[1].split(' ');
  const notices = await startWatch();
  const began = performance.now();
  await sh(`fault make ${fault}`);
  const shown = secondsSince(began);
  const start = () => notices.find(({ event, finding }) => event === 'started' && ids.includes(finding.id));
  while (!start() && performance.now() - began < 120_000) await pause(100);
  const reported = start() ? `${start().finding.id} after ${secondsSince(began, start().at)} s` : 'nothing in 120 s';
  console.log(`${fault}: kubectl shows it after ${shown} s; watch reports ${reported}`);
}

async function measureLoad(pods) {
  const { grow } = await import('./cluster-objects.mjs');
  stopControllers();
  await grow(0, pods);
  const began = performance.now();
  const { megabytes } = await reportAndMemory(['cluster']);
  console.log(`kubevet cluster: ${secondsSince(began)} s, ${megabytes} MB`);
  await startWatch();
  spawn('bash', ['-c', 'while :; do kubectl label --overwrite namespace default tick=$SECONDS; sleep 1; done'], {
    stdio: 'ignore',
  });
  const columns = {
    checks: ['kubevet_check_duration_seconds_count', 1],
    'checking s': ['kubevet_check_duration_seconds_sum', 1],
    lists: ['kubevet_lists_total', 1],
    'CPU s': ['process_cpu_seconds_total', 1],
    MB: ['process_resident_memory_bytes', 1e6],
  };
  const rows = [];
  for (let minute = 0; minute <= 4; minute++) {
    if (minute) await pause(60_000);
    const text = await (await fetch('http://127.0.0.1:9797/metrics')).text();
    const read = ([name, unit]) => Math.round(new RegExp(`^${name} (.*)`, 'm').exec(text)[1] / unit);
    rows.push({ minute, ...Object.fromEntries(Object.entries(columns).map(([key, how]) => [key, read(how)])) });
  }
  console.table(rows);
}

const subjects = process.argv.length > 2 ? process.argv.slice(2) : FAULTS.split(' ');
if (isInLab) {
  await (Number(subjects[0]) ? measureLoad(Number(subjects[0])) : timeFault(subjects[0]));
  // What was started goes with the lab.
  process.exit();
}
execFileSync('e2e/install', { stdio: 'inherit' });
for (const subject of subjects) rerunInLab({ args: [subject], node: !Number(subject) });
