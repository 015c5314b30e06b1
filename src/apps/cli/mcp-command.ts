import { printable } from '../../text/clean.js';
import { mask } from '../../text/masking/redact.js';
import { toolsFor } from '../mcp/tools.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import { isTerminal, tell } from './console.js';
import { reasonToShow } from './errors.js';
import type { CommonFlags } from './options.js';
import { preferencesOf } from './reporting.js';

export interface McpFlags extends CommonFlags, ConnectFlags {
  node: boolean;
}

const FOR_A_PERSON = {
  en: 'This waits for an MCP client on standard input. Add "kubevet mcp" to your assistant as a stdio server. Ctrl-C ends it.\n',
  zh: '正在标准输入上等待 MCP 客户端。请在 AI 助手中把 kubevet mcp 添加为 stdio 服务。按 Ctrl-C 退出。\n',
};

export async function runMcp(flags: McpFlags): Promise<number> {
  const { lang, node } = flags;
  const tools = toolsFor({ ...(await preferencesOf(flags)), ...connectOptionsOf(flags), lang, node });
  if (isTerminal(0)) tell(FOR_A_PERSON[lang]);
  const { serveOnStdio } = await import('../mcp/stdio-server.js');
  await serveOnStdio(tools, (error) => mask(printable(reasonToShow(error)[lang])));
  return 0;
}
