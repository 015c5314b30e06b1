import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { isatty } from 'node:tty';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError, type Reason } from '../../text/input-error.js';
import { MINUTE } from '../../text/time.js';
import type { ExecConfig } from './kubeconfig.js';
import { authorityOf, type Target } from './target.js';

const text = z.string().nullish();
const ANSWER = z.object({
  apiVersion: z.string(),
  status: z.object({
    token: text,
    clientCertificateData: text,
    clientKeyData: text,
    expirationTimestamp: text,
  }),
});

/** Long enough for a login in a browser. */
const LONGEST_RUN = 3 * MINUTE;
const LONGEST_ANSWER = 1 << 20;

const failed = ({ command }: ExecConfig, { en, zh }: Reason): InputError =>
  new InputError({
    en: `The kubeconfig gets its credentials from "${command}", which ${en}`,
    zh: `kubeconfig 通过“${command}”获取凭据，但它${zh}`,
  });

function clusterInfo(target: Target): object {
  const { cluster } = target;
  const authority = authorityOf(target);
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'] ?? undefined,
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] ?? undefined,
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    'proxy-url': cluster['proxy-url'] ?? undefined,
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}

function output(exec: ExecConfig, target: Target, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<string> {
  const interactive = exec.interactiveMode !== 'Never' && isatty(0);
  if (exec.interactiveMode === 'Always' && !interactive)
    throw failed(exec, { en: 'needs a terminal. Run kubevet in one.', zh: '需要终端交互。请在终端里运行 kubevet。' });
  const spec = { interactive, ...(exec.provideClusterInfo && { cluster: clusterInfo(target) }) };
  const child = spawn(
    /[/\\]/.test(exec.command) ? resolve(target.user.folder, exec.command) : exec.command,
    exec.args ?? [],
    {
      env: {
        ...env,
        ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
        KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion: exec.apiVersion, spec }),
      },
      // Its prompts and its errors are for the user.
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
      timeout: LONGEST_RUN,
      signal,
    },
  );
  let answer = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    answer = (answer + chunk).slice(0, LONGEST_ANSWER);
  });
  return new Promise((done, fail) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const hint = exec.installHint?.trim();
      const missing = { en: `is not installed. ${hint ?? 'Install it.'}`, zh: `没有安装。${hint ?? '请先安装。'}` };
      fail(failed(exec, code === 'ENOENT' ? missing : { en: `cannot be run (${code}).`, zh: `无法运行（${code}）。` }));
    });
    child.on('exit', (status, stoppedBy) => {
      if (status === 0) return;
      child.stdout.destroy();
      const how = stoppedBy ?? status;
      fail(failed(exec, { en: `failed (${how}). Log in with it again.`, zh: `运行失败（${how}）。请用它重新登录。` }));
    });
    child.on('close', () => done(answer));
  });
}

/** client-go's decoder takes YAML as well as JSON. */
function parsed(answer: string): z.infer<typeof ANSWER> | undefined {
  try {
    return ANSWER.parse(parse(answer, { uniqueKeys: false, logLevel: 'error' }));
  } catch {
    return undefined;
  }
}

/** Runs a kubeconfig's credential plugin, by client-go's protocol. */
export async function runExecPlugin(exec: ExecConfig, target: Target, env: NodeJS.ProcessEnv, signal: AbortSignal) {
  const { apiVersion, status } = parsed(await output(exec, target, env, signal)) ?? {};
  if (apiVersion === exec.apiVersion && (status?.token || (status?.clientCertificateData && status.clientKeyData)))
    return status;
  throw failed(exec, {
    en: `did not print an ExecCredential of ${exec.apiVersion} with a token or a certificate. Update it, and have it write the kubeconfig again.`,
    zh: `没有输出带 token 或证书的 ${exec.apiVersion} ExecCredential。请升级该程序，并用它重新生成 kubeconfig。`,
  });
}
