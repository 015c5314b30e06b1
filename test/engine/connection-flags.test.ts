// A command that is copied from a report reaches the cluster that was read.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { diagnoseText } from '../../src/apps/diagnose/text.js';
import { builtInRules } from '../../src/engine/built-in.js';
import { pointedAt, withConnection } from '../../src/engine/describe/connection-flags.js';
import { changingCluster } from '../support/changing-cluster.js';
import { KUBEVET } from '../support/command.js';
import { assistantOf } from '../support/mcp-client.js';
import { stepsOf } from '../support/steps.js';
import { deadApi, inNamespace } from '../support/stuck.js';

const PROD = { kubeconfig: '/home/me/my config', context: 'prod' };
/** Its Service is there, so fix refuses, and prints a command to go on with. */
const REFUSED = [deadApi(), inNamespace('monitoring', 'Service', 'metrics')];
const FLAGS = "--kubeconfig '/home/me/my config' --context prod";

test.each([
  ['kubectl get pods | grep kubectl', `kubectl ${FLAGS} get pods | grep kubectl`],
  ['echo "$(kubectl get ns); kubectl"', `echo "$(kubectl ${FLAGS} get ns); kubectl"`],
  ['ls | xargs -n 1 kubectl get', `ls | xargs -n 1 kubectl ${FLAGS} get`],
  ['helm list', "helm --kubeconfig '/home/me/my config' --kube-context prod list"],
  ['calicoctl ipam check', "env KUBECONFIG='/home/me/my config' calicoctl --context=prod ipam check"],
  ['kubevet fix', `kubevet fix ${FLAGS}`],
  ['kubectl --kubeconfig /etc/kubernetes/admin.conf get ns'],
  ['docker exec rancher kubectl get ns'],
  ['sudo kubevet node'],
])('%s', (script, pointed = script) => {
  expect(pointedAt(script, PROD)).toBe(pointed);
});

test('a name that a terminal would act on becomes a word to replace', () => {
  expect(pointedAt('kubectl get ns', { context: 'a\u001b[2Jb' })).toBe('kubectl --context CONTEXT_NAME get ns');
});

test("no rule's command for this machine is left to the current cluster", () => {
  const next = builtInRules()
    .allRules()
    .flatMap(stepsOf)
    .filter(({ on }) => ['cluster', 'client', 'rancher'].includes(on));
  const [finding] = withConnection({ language: 'en', findings: [{ subjects: [], next }] }, PROD).findings;
  const calls = finding.next.flatMap(
    ({ run = '' }) => run.match(/(?<!docker exec \S+ |-c )(?<![\w/=-])(?:kubectl|helm|calicoctl) .*/g) ?? [],
  );
  expect(calls.length).toBeGreaterThan(200);
  expect(calls.filter((call) => !/^\w+ --(?:kubeconfig|context)/.test(call))).toEqual([]);
});

test("a step for Rancher's own cluster is not sent to the one that was read", () => {
  const next = [{ on: 'rancher', run: 'kubectl get settings' }];
  const [finding] = withConnection({ language: 'en', findings: [{ subjects: [], next }] }, PROD).findings;
  expect(finding.next[0]).toMatchObject({
    run: 'kubectl --kubeconfig KUBECONFIG_FILE get settings',
    placeholders: ['KUBECONFIG_FILE'],
  });
});

test('without the flags a report stays as it is', () => {
  const report = diagnoseText('web-0   0/1   CrashLoopBackOff   7 (2m ago)   14m');
  expect(withConnection(report, {})).toEqual(report);
});

test.each([
  ...['text', 'json', 'markdown', 'html', 'sarif'].map((format) => ['cluster', format]),
  ['fix', 'text'],
  ['fix', 'json'],
])('%s -o %s has the flags in its commands', async (command, format) => {
  const cluster = await changingCluster(REFUSED);
  const flags = ['--kubeconfig', cluster.kubeconfig, '--context', 'test'];
  const { stdout } = await cluster.kubevet(command, ...flags, '-o', format);
  const calls = stdout
    .replace(/<\/?span[^>]*>/g, '')
    .replace(/ \\\n +/g, ' ')
    .match(/kubectl (?:-|get|delete|describe|logs).*/g);
  expect(calls).not.toBeNull();
  for (const call of calls) expect(call).toContain(`kubectl ${flags.join(' ')} `);
});

test.each(['diagnose_cluster', 'plan_repair'])("an assistant's %s has the context in its commands", async (tool) => {
  const { env } = await changingCluster(REFUSED);
  const { call } = await assistantOf(process.execPath, [KUBEVET, 'mcp', '--no-node'], env);
  const { text, data } = await call(tool, { context: 'test' });
  for (const shown of [text, JSON.stringify(data)]) expect(shown).toContain('kubectl --context test ');
});

test('the command that undoes a repair has them too', async () => {
  const cluster = await changingCluster([deadApi()]);
  const { stdout } = await cluster.kubevet('fix', '--all', '--apply', '--yes', '--context', 'test', '-o', 'json');
  const { run, undo } = JSON.parse(stdout);
  expect(undo).toBe(`kubevet undo --context test ${run}`);
  expect((await cluster.kubevet(...undo.split(' ').slice(1), '--yes')).status).toBe(0);
});

test('in a report of many clusters, each command names its own', async () => {
  const { env } = await changingCluster([deadApi()]);
  const args = [KUBEVET, 'fleet', '--all-contexts', '--fail-on', 'never', '-o', 'json'];
  const { findings } = JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
  expect(findings[0].next[0].run).toMatch(/^kubectl --context test /);
});
