import { renderConnectionMarkdown, renderConnectionTerminal } from '../../report/connection-section.js';
import { InputError } from '../../text/input-error.js';
import { SECOND } from '../../text/time.js';
import { diagnoseAgent } from '../diagnose/agent.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import { print, screenOptions } from './console.js';
import type { ReportFlags } from './options.js';
import { exitStatusOf, preferencesOf, printReport } from './reporting.js';

export interface AgentFlags extends ReportFlags, ConnectFlags {
  /** False with `--no-cluster`. */
  cluster: boolean;
  rancherContext?: string;
  rancherKubeconfig?: string;
}

function urlOf(typed: string): URL {
  const text = typed.includes('://') ? typed : `https://${typed}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The path of an import link holds the cluster's token.
  if (url?.protocol === 'https:') return new URL(url.origin);
  throw new InputError({
    en: "Give Rancher's address as https://HOST or https://HOST:PORT.",
    zh: '请按 https://主机 或 https://主机:端口 的形式给出 Rancher 的地址。',
  });
}

export async function runAgent(typed: string | undefined, flags: AgentFlags): Promise<number> {
  const { cluster, rancherContext: context, rancherKubeconfig, output, verbose } = flags;
  const connecting = connectOptionsOf(flags);
  const kubeconfig = rancherKubeconfig ?? connecting.kubeconfig;
  const management = (context ?? rancherKubeconfig) === undefined ? undefined : { ...connecting, kubeconfig, context };
  if (typed === undefined && !(management && cluster))
    throw new InputError({
      en: "Give Rancher's address, as in kubevet agent https://rancher.example.com, or --rancher-context to compare the agent with Rancher's settings.",
      zh: '请给出 Rancher 的地址（如 kubevet agent https://rancher.example.com），或用 --rancher-context 比对 agent 与 Rancher 的设置。',
    });
  const { report, isComplete } = await diagnoseAgent({
    url: typed === undefined ? undefined : urlOf(typed),
    ...(await preferencesOf(flags)),
    downstream: cluster ? connecting : undefined,
    management,
    timeout: connecting.timeout ?? 10 * SECOND,
  });
  if (output !== 'text' && output !== 'markdown') return printReport(report, flags, isComplete);
  print(
    output === 'text'
      ? renderConnectionTerminal(report, { ...screenOptions(), verbose })
      : renderConnectionMarkdown(report),
  );
  return exitStatusOf(report, flags, isComplete);
}
