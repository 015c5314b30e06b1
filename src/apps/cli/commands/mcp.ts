import type { Command } from 'commander';
import { printable } from '../../../text/clean.js';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { mask } from '../../../text/masking/redact.js';
import { reasonToShow } from '../errors.js';
import { addConnectOptions, type ConnectFlags, connectOptionsOf } from '../flags/connect-options.js';
import { addCommonOptions, type CommonFlags, type Finish } from '../flags/options.js';
import { preferencesOf } from '../output/reporting.js';
import { isTerminal, tell } from '../terminal/console.js';

interface McpFlags extends CommonFlags, ConnectFlags {
  node: boolean;
}

const FOR_A_PERSON = {
  en: 'This waits for an MCP client on standard input. Add "kubevet mcp" to your assistant as a stdio server. Ctrl-C ends it.\n',
  zh: '正在标准输入上等待 MCP 客户端。请在 AI 助手中把 kubevet mcp 添加为 stdio 服务。按 Ctrl-C 退出。\n',
};

export function addMcp(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const mcp = program
    .command('mcp')
    .description(say({ en: 'serve an AI assistant over MCP; it only reads', zh: '通过 MCP 供 AI 助手调用（只读）' }))
    .option('--no-node', say({ en: 'leave this machine out, even if it is a node', zh: '即使本机是节点也不检查本机' }))
    .action((flags: McpFlags) => finish(runMcp(flags)));
  // The protocol decides the format.
  const usual = addCommonOptions(mcp.createCommand(), language).options.filter(({ long }) => long !== '--output');
  for (const option of usual) mcp.addOption(option);
  addConnectOptions(mcp, language).setOptionValue('lang', language);
}

async function runMcp(flags: McpFlags): Promise<number> {
  const { toolsFor } = await import('../../mcp/tools.js');
  const { lang, node } = flags;
  const tools = toolsFor({ ...(await preferencesOf(flags)), ...connectOptionsOf(flags), lang, node });
  if (isTerminal(0)) tell(FOR_A_PERSON[lang]);
  const { serveOnStdio } = await import('../../mcp/stdio-server.js');
  await serveOnStdio(tools, (error) => mask(printable(reasonToShow(error)[lang])));
  return 0;
}
