import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';

/** Starts an MCP server, which ends with the test. */
export async function assistantOf(command, args, env) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env }));
  onTestFinished(() => client.close());
  async function call(name, input = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, data: structuredContent, isError };
  }
  return { client, call };
}
