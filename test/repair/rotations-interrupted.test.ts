// The rotations of K3s, RKE2 and Rancher, killed or out of room. kubevet is a real process, and those three are stand-ins.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { History } from '../../src/repair/run/journal.js';
import { undo } from '../../src/repair/run/undo.js';
import { Site } from '../../src/repair/site.js';
import { atEachMoment, DIE_AT, wasInterrupted } from '../support/interruptions.js';
import { filesOf, LAYOUTS, leaf, running } from '../support/node-trees.js';
import * as standIn from '../support/stand-in-node.js';

const { old, fixAt, standInNode } = standIn;
const EXPIRED = 'tls/certificate-expired';
const selfSigned = (await leaf('localhost', { to: -2 })).cert;
const SLOW = { timeout: 600_000 };

const scratch = mkdtempSync(join(tmpdir(), 'kubevet-test-'));
const PROGRAM = join(scratch, 'fix.cjs');
beforeAll(() =>
  build({
    entryPoints: ['test/support/fix-program.ts'],
    outfile: PROGRAM,
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  }),
);
afterAll(() => rmSync(scratch, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

async function interrupted({ place, state }, at) {
  const args = ['--require', DIE_AT, PROGRAM, JSON.stringify({ place, state, target: EXPIRED })];
  const result = await new Promise((done) =>
    execFile(process.execPath, args, { env: { PATH: process.env.PATH, ...at.env } }, (error, stdout, stderr) =>
      done({ status: error ? error.code : 0, signal: error?.signal, stdout, stderr }),
    ),
  );
  return wasInterrupted(at, result);
}

async function undoAt(place, state) {
  const site = new Site(place);
  const { status } = await undo(site, new History(state), { approve: async () => true });
  site.disconnect();
  return status;
}

/** A step that was cut short is taken again, and each run asks for Rancher's address anew. */
const changesIn = (calls) =>
  calls.filter((call) => !call.includes('server-url')).filter((call, i, all) => call !== all[i - 1]);

const server = (name) => () => {
  const { apiCertificate } = LAYOUTS[name];
  const pair = `var/lib/rancher/${name}/server/tls/kube-scheduler/kube-scheduler`;
  const files = { [apiCertificate]: old, [`${pair}.crt`]: selfSigned, [`${pair}.key`]: 'key', ...running() };
  return standInNode(filesOf(name, files), { systemctl: `cp fresh ${apiCertificate}; cp fresh ${pair}.crt` });
};
const dockerHost = () => standInNode(standIn.dockerHostOf(standIn.rancherContainer()), { docker: standIn.DOCKER });

test.for([
  ['K3s', server('k3s'), { killed: [3, 4, 5, 8, 10, 11], full: [3, 6] }],
  ['RKE2', server('rke2'), { killed: [7, 11], full: [6] }],
  ['Rancher in Docker', dockerHost, { killed: [8, 14, 17, 26], full: [10] }],
])('%s: a rotation that is interrupted makes the same changes in the end', SLOW, async ([_, makeNode, sample]) => {
  const undisturbed = makeNode();
  await fixAt(undisturbed, EXPIRED);
  const withoutRoot = ({ calls, place }) => changesIn(calls()).map((call) => call.replaceAll(place.root, ''));
  await atEachMoment(sample, async (at) => {
    const node = makeNode();
    if (!(await interrupted(node, at))) return false;
    cpSync(node.state, `${node.state}-copy`, { recursive: true, filter: (path) => !/lock-\d+-\w+$/.test(path) });
    const before = node.calls();
    expect([await undoAt(node.place, `${node.state}-copy`), node.calls()], at.name).toEqual([0, before]);
    expect((await fixAt(node, EXPIRED)).outcome, at.name).toEqual(['repaired']);
    expect(withoutRoot(node), at.name).toEqual(withoutRoot(undisturbed));
    return true;
  });
});

test.for(['finished', 'undone'])('Rancher by Helm: a rotation that is interrupted can be %s', SLOW, (sequel) =>
  atEachMoment({ killed: [5, 8], full: [4] }, async (at) => {
    const place = await standIn.rancherCluster(standIn.rancherSecret('serving-cert', old));
    const annotations = () => place.cluster.find('Deployment', 'rancher').spec.template.metadata.annotations ?? {};
    if (!(await interrupted(place, at))) return false;
    if (sequel === 'finished') {
      expect((await fixAt(place, EXPIRED)).outcome, at.name).toEqual(['repaired']);
      expect(place.calls(), at.name).toEqual(['DELETE serving-cert', 'PATCH rancher']);
    }
    expect([await undoAt(place.place, place.state), annotations()], at.name).toEqual([0, {}]);
    if (!place.cluster.find('Secret', 'serving-cert')) {
      const journals = new History(place.state).all().map(({ file }) => readFileSync(file, 'utf8'));
      expect(journals.join(), at.name).toContain(btoa('planted-key'));
    }
    return true;
  }),
);
