import type { LiveEntry } from '../../model/entry.js';
import { InputError, type Reason } from '../../text/input-error.js';
import { collect } from '../collect/collect.js';
import { connectOptionsOf } from './cluster-command.js';
import type { ConnectFlags } from './connect-options.js';
import { complain } from './console.js';
import { pseudonymsFor, type SharingFlags } from './redact-command.js';
import { StatusLine } from './status-line.js';

export interface CollectFlags extends ConnectFlags, SharingFlags {
  file?: string;
  force?: boolean;
  root?: string;
  node: boolean;
  cluster: boolean;
}

const MOST_SKIPS = 10;

function summaryOf(file: string, entries: readonly LiveEntry[], hidesHosts: boolean): Reason[] {
  const count = (...types: LiveEntry['type'][]): number => entries.filter(({ type }) => types.includes(type)).length;
  const [nodes, objects, logs] = [count('host'), count('object'), count('log', 'service-log')];
  const gaps = entries.flatMap((entry) => {
    if (entry.type === 'skipped') return { source: entry.source, ...entry.reason };
    if (entry.type !== 'probe' || entry.probe.of !== 'server') return [];
    return { source: entry.probe.url, en: entry.probe.failure.message, zh: entry.probe.failure.message };
  });
  return [
    ...gaps
      .slice(0, MOST_SKIPS)
      .map(({ source, en, zh }) => ({ en: `Not collected: ${source}: ${en}`, zh: `未能采集 ${source}：${zh}` })),
    {
      en: `Wrote ${file}: ${nodes ? 'this node, ' : ''}${objects} objects and ${logs} logs.`,
      zh: `已写入 ${file}：${nodes ? '本节点的状态、' : ''}${objects} 个对象、${logs} 份日志。`,
    },
    {
      en: `Tokens, keys and passwords are masked. Host names and addresses are ${hidesHosts ? 'replaced' : 'kept (--hide-hosts replaces them)'}. Look through the logs in it before you post it.`,
      zh: `token、私钥和密码已脱敏；主机名和 IP ${hidesHosts ? '已替换' : '保持原样（加 --hide-hosts 可替换）'}。公开之前，请再看一遍其中的日志。`,
    },
  ];
}

export async function runCollect({ file, ...flags }: CollectFlags): Promise<number> {
  if (!file || file === '-')
    throw new InputError({
      en: 'Name the file to write: kubevet collect -f FILE.tar.gz',
      zh: '请指定要写入的文件：kubevet collect -f 文件名.tar.gz',
    });
  const pseudonyms = pseudonymsFor(flags);
  const status = new StatusLine();
  const entries = await collect(file, {
    ...connectOptionsOf(flags),
    root: flags.root,
    node: flags.node,
    cluster: flags.cluster,
    force: flags.force,
    pseudonyms,
    onProgress: (source, objects) => status.show(`${objects} ${source}`),
  }).finally(() => status.clear());
  for (const line of summaryOf(file, entries, pseudonyms !== undefined)) complain(line[flags.lang]);
  return 0;
}
