import type { Command } from 'commander';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { SECOND } from '../../../text/time.js';
import { addConnectOptions, type ConnectFlags, connectOptionsOf } from '../flags/connect-options.js';
import { addReportOptions, type Finish, type ReportFlags } from '../flags/options.js';
import { exitStatusOf, preferencesOf, printReport } from '../output/reporting.js';
import { print, screenOptions } from '../terminal/console.js';

interface AgentFlags extends ReportFlags, ConnectFlags {
  /** False with `--no-cluster`. */
  cluster: boolean;
  rancherContext?: string;
  rancherKubeconfig?: string;
}

export function addAgent(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const agent = program
    .command('agent')
    .description(say({ en: "find why Rancher's agent cannot connect", zh: '排查 Rancher agent 连不上的原因' }))
    .argument('[url]', say({ en: "Rancher's address", zh: 'Rancher 的地址' }))
    .option('--no-cluster', say({ en: "leave the agent's settings out", zh: '不读取 agent 的配置' }))
    .option(
      '--rancher-context <name>',
      say({ en: "compare with the settings in Rancher's own cluster", zh: '与 Rancher local 集群中的设置比对' }),
    )
    .option(
      '--rancher-kubeconfig <file>',
      say({ en: 'the same, from another file', zh: '同上，但使用另一个 kubeconfig' }),
    )
    .action((url: string | undefined, flags: AgentFlags) => finish(runAgent(url, flags)));
  addReportOptions(addConnectOptions(agent, language, { en: '10s', zh: '10s' }), language);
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

async function runAgent(typed: string | undefined, flags: AgentFlags): Promise<number> {
  const { renderConnectionMarkdown, renderConnectionTerminal } = await import('../../../report/connection-section.js');
  const { diagnoseAgent } = await import('../../diagnose/agent.js');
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
