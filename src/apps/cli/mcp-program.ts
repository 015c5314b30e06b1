import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { addConnectOptions } from './connect-options.js';
import type { McpFlags } from './mcp-command.js';
import { addCommonOptions, type Finish } from './options.js';

export function addMcpCommands(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const mcp = program
    .command('mcp')
    .description(say({ en: 'serve an AI assistant over MCP; it only reads', zh: '通过 MCP 供 AI 助手调用（只读）' }))
    .option('--no-node', say({ en: 'leave this machine out, even if it is a node', zh: '即使本机是节点也不检查本机' }))
    .action(async (flags: McpFlags) => finish((await import('./mcp-command.js')).runMcp(flags)));
  // The protocol decides the format.
  const usual = addCommonOptions(mcp.createCommand(), language).options.filter(({ long }) => long !== '--output');
  for (const option of usual) mcp.addOption(option);
  addConnectOptions(mcp, language).setOptionValue('lang', language);
}
