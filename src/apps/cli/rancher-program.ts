import type { Command } from 'commander';
import type { Language } from '../../text/language.js';
import type { AgentFlags } from './agent-command.js';
import { addConnectOptions } from './connect-options.js';
import { addReportOptions, type Finish, repeatable } from './options.js';

export function addRancherCommands(program: Command, language: Language, finish: Finish): void {
  const log = { en: "also read this log, such as a machine's journal", zh: '同时读取该日志，例如某台主机的 journal' };
  program.commands.find((command) => command.name() === 'cluster')?.option('--log <file>', log[language], repeatable);

  const agent = program
    .command('agent')
    .description({ en: "find why Rancher's agent cannot connect", zh: '排查 Rancher agent 连不上的原因' }[language])
    .argument('[url]', { en: "Rancher's address", zh: 'Rancher 的地址' }[language])
    .option('--no-cluster', { en: "leave the agent's settings out", zh: '不读取 agent 的配置' }[language])
    .option(
      '--rancher-context <name>',
      { en: "compare with the settings in Rancher's own cluster", zh: '与 Rancher local 集群中的设置比对' }[language],
    )
    .option(
      '--rancher-kubeconfig <file>',
      { en: 'the same, from another file', zh: '同上，但使用另一个 kubeconfig' }[language],
    )
    .action(async (url: string | undefined, flags: AgentFlags) =>
      finish((await import('./agent-command.js')).runAgent(url, flags)),
    );
  addReportOptions(addConnectOptions(agent, language, { en: '10s', zh: '10s' }), language);
}
