// sudo node bench/cluster.mjs [PODS...]: kubevet cluster beside kubectl get of the same kinds, on the lab's API server.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { isInLab, rerunInLab, stopControllers } from './lab.mjs';
import { KUBEVET, reportAndMemory, sideBySide } from './measure.mjs';

const RUNS = 5;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 5000, 10_000];

/** What the shipped role may list and this server has, and Secrets. */
function kindsRead() {
  const { rules } = parseAllDocuments(readFileSync('deploy/rbac.yaml', 'utf8'))[0].toJS();
  const served = execFileSync('kubectl', ['api-resources', '-o', 'name'], { encoding: 'utf8' }).split('\n');
  const granted = rules.flatMap(({ apiGroups: [group], resources }) =>
    resources.map((one) => (group ? `${one}.${group}` : one)),
  );
  return [...granted.filter((one) => served.includes(one)), 'secrets'];
}

async function measure() {
  const { FAILING_EVERY, grow, REPLICAS } = await import('./cluster-objects.mjs');
  stopControllers();
  const commands = [
    [process.execPath, KUBEVET, 'cluster'],
    ['kubectl', 'get', kindsRead().join(), '-A', '-o', 'json'],
  ];
  const rows = [];
  for (const [i, pods] of sizes.entries()) {
    await grow(sizes[i - 1] ?? 0, pods);
    const { report, megabytes } = await reportAndMemory(['cluster']);
    const crashing = report.findings
      .filter(({ id }) => id === 'workload/crash-loop')
      .reduce((sum, one) => sum + one.subjectCount, 0);
    if (report.cluster.pods !== pods || crashing !== Math.ceil(pods / REPLICAS / FAILING_EVERY) * REPLICAS)
      throw new Error(`kubevet checked ${report.cluster.pods} of ${pods} pods, and found ${crashing} crashing`);
    const [own, kubectl] = (await sideBySide(commands, RUNS)).map((seconds) => Number(seconds.toFixed(2)));
    rows.push({
      pods,
      objects: report.cluster.objects,
      'kubevet s': own,
      'kubectl s': kubectl,
      'kubevet MB': megabytes,
    });
  }
  console.table(rows);
}

if (isInLab) await measure();
else rerunInLab();
