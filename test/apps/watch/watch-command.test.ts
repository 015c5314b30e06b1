import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listening, optionsFor } from '../../support/api-server.js';
import { KUBEVET, kubevet } from '../../support/command.js';
import { watchedServer } from '../../support/watched-server.js';
import { BROKEN, CRASH, eventually } from '../../support/watching.js';

describe('the command', { timeout: 30_000 }, () => {
  function start(args) {
    const child = spawn(process.execPath, [KUBEVET, 'watch', ...args], { env: {} });
    onTestFinished(() => child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    const stop = () => child.kill('SIGTERM') && once(child, 'close');
    return { output, stop };
  }

  test('prints JSON lines, serves metrics and health, and exits with 0 on SIGTERM', async () => {
    const server = await watchedServer(BROKEN);
    const door = new EventTarget();
    const gate = once(door, 'open').then(() => undefined);
    server.intercept = ({ path }) => (path === '/api' ? gate : undefined);
    const flags = ['--kubeconfig', optionsFor(server.url).kubeconfig, '-o', 'json', '--listen', '127.0.0.1:0'];
    const { output, stop } = start(flags);
    const base = await eventually(() => /http:\S+(?=\/metrics)/.exec(output.stderr)[0]);
    const statuses = () =>
      Promise.all(['/livez', '/readyz', '/else'].map(async (path) => (await fetch(base + path)).status));
    expect(await statuses()).toEqual([200, 503, 404]);
    door.dispatchEvent(new Event('open'));
    await eventually(async () => expect(await statuses()).toEqual([200, 200, 404]));
    expect(await (await fetch(`${base}/metrics`)).text()).toMatch(
      /^kubevet_findings{id="workload\/crash-loop",kind="\w+",confidence="confirmed",explained="false",subject_namespace="shop"} 1$/m,
    );
    expect(await stop()).toEqual([0, null]);
    expect(output.stdout.trimEnd().split('\n').map(JSON.parse)).toMatchObject([
      { schemaVersion: 1, event: 'watching', context: 'test', findings: 1, skipped: [] },
      { schemaVersion: 1, event: 'started', since: expect.any(String), finding: { key: CRASH } },
    ]);
  });

  test('prints Chinese', async () => {
    const { url } = await watchedServer(BROKEN);
    const { output } = start(['--kubeconfig', optionsFor(url).kubeconfig, '--lang', 'zh']);
    await eventually(() => expect(output.stdout).toMatch(/Z 出现 workload\/crash-loop.*\n +涉及: Pod shop\/web\n/));
  });

  test.each([
    [['--listen', '9797'], /Give HOST:PORT/],
    [['--interval', '0'], /--interval cannot be "0"/],
    [['--node', '-n', 'shop'], /--namespace does not go with it/],
    [['--node', '--root', 'examples'], /no kubelet/],
  ])('refuses %j', (args, message) => {
    expect(kubevet(['watch', ...args])).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('refuses a port that is in use', async () => {
    const address = `127.0.0.1:${await listening(createServer())}`;
    expect(kubevet(['watch', '--node', '--listen', address])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/port is in use/),
    });
  });
});
