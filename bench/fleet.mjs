// sudo node bench/fleet.mjs [RUNS]: kubevet fleet on 100 clusters of which 5 hang, beside the other 95 alone.
// Each cluster is the lab's API server with 200 pods, whose answers a stand-in for Rancher repeats from memory.
import { join } from 'node:path';
import { isInLab, rerunInLab, stopControllers } from './lab.mjs';
import { median, reportAndMemory } from './measure.mjs';

const RUNS = Number(process.argv[2] ?? 3);
const SPREAD = [10, 30, 50, 70, 90];
const FLEETS = {
  '95, none hanging': { size: 95, hanging: [] },
  '100, the first 5 hanging': { size: 100, hanging: [0, 1, 2, 3, 4] },
  '100, the last 5 hanging': { size: 100, hanging: [95, 96, 97, 98, 99] },
  '100, 5 spread out hanging half-way': { size: 100, hanging: SPREAD, at: '/nodes' },
  '200, none hanging': { size: 200, hanging: [] },
};

async function timed({ size, hanging, at = '.' }) {
  const { startRancher } = await import('../e2e/rancher-proxy.mjs');
  const clusters = Array.from({ length: size }, (_, i) => ({
    id: `c-${i}`,
    name: `site-${i}`,
    hangs: hanging.includes(i) && at,
  }));
  const kubeconfig = join(process.env.LAB_DIR, 'rancher.yaml');
  const stop = await startRancher(clusters, kubeconfig, { remembers: true });
  const start = performance.now();
  const { report, megabytes } = await reportAndMemory(['fleet', '--kubeconfig', kubeconfig, '--timeout', '5s']);
  const seconds = (performance.now() - start) / 1000;
  stop();
  const rows = report.fleet.clusters;
  const lost = rows.filter(({ status }) => status === 'unreachable').length;
  const read = rows.filter(({ status, pods }) => status !== 'unreachable' && pods === 200).length;
  if (lost !== hanging.length || read !== size - lost)
    throw new Error(`kubevet read ${read} of ${size}, and lost ${lost}`);
  console.error(`${size} clusters, hanging [${hanging}]: ${seconds.toFixed(1)} s, ${megabytes} MB`);
  return { seconds, megabytes };
}

async function measure() {
  stopControllers();
  await (await import('./cluster-objects.mjs')).grow(0, 200);
  const results = Object.keys(FLEETS).map(() => []);
  for (let run = 0; run < RUNS; run++)
    for (const [i, fleet] of Object.values(FLEETS).entries()) results[i].push(await timed(fleet));
  console.table(
    Object.keys(FLEETS).map((clusters, i) => ({
      clusters,
      s: Number(median(results[i].map(({ seconds }) => seconds)).toFixed(1)),
      MB: median(results[i].map(({ megabytes }) => megabytes)),
    })),
  );
}

if (isInLab) await measure();
else rerunInLab();
