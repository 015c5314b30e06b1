import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { addAirgapCommands } from './airgap-program.js';
import type { ClusterFlags } from './cluster-command.js';
import type { CollectFlags } from './collect-command.js';
import { addCompletionCommands } from './completion-program.js';
import { addConnectOptions } from './connect-options.js';
import { addFleetCommands } from './fleet-program.js';
import { addMcpCommands } from './mcp-program.js';
import type { NodeFlags } from './node-command.js';
import {
  addCommonOptions,
  addReportOptions,
  addSharingOptions,
  type CommonFlags,
  type Finish,
  isPlugin,
} from './options.js';
import { addRancherCommands } from './rancher-program.js';
import type { SharingFlags } from './redact-command.js';
import { addRepairCommands } from './repair-program.js';
import { addWatchCommands } from './watch-program.js';
import { addWebCommands } from './web-program.js';

/** Declares every command but `diagnose`. */
export function addOtherCommands(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const cluster = program
    .command('cluster', { isDefault: isPlugin() })
    .description(say({ en: 'check the live cluster; it only reads', zh: '检查在线集群（只读）' }))
    .usage('[options] [kind/name]')
    .argument('[kind/name]', say({ en: 'only this object and what it depends on', zh: '只检查该对象及其依赖' }))
    .argument('[name]', say({ en: 'for "pod web" in place of "pod/web"', zh: '也可以用“pod web”代替“pod/web”' }))
    .option('-n, --namespace <name>', say({ en: 'only this namespace', zh: '只检查该命名空间' }))
    .option('-A, --all-namespaces', say({ en: 'the default', zh: '检查全部命名空间（默认）' }))
    .action(async (kind: string | undefined, name: string | undefined, flags: ClusterFlags) =>
      finish((await import('./cluster-command.js')).runCluster([kind, name], flags)),
    );
  addReportOptions(addConnectOptions(cluster, language, { en: '20s', zh: '20s' }), language);

  const root = say({ en: "the folder that stands for the node's /", zh: '把该目录当作节点的根目录' });
  const node = program
    .command('node')
    .description(
      say({
        en: 'check this node, even with the API server down',
        zh: '检查本节点（只读，API Server 不可用时也能运行）',
      }),
    )
    .option('--root <folder>', root)
    .option('--no-cluster', say({ en: 'leave the cluster out', zh: '不检查集群' }))
    .action(async (flags: NodeFlags) => finish((await import('./node-command.js')).runNode(flags)));
  const nodeTimeout = { en: '5s on the node, 8s to the cluster', zh: '5s（节点）、8s（集群）' };
  addReportOptions(addConnectOptions(node, language, nodeTimeout), language);

  addRepairCommands(program, language, finish);
  addFleetCommands(program, language, finish);
  addAirgapCommands(program, language, finish);
  addRancherCommands(program, language, finish);
  addWebCommands(program, language, finish);
  addWatchCommands(program, language, finish);

  const collect = program
    .command('collect')
    .description(
      say({
        en: 'write the cluster and this node to a bundle for sharing',
        zh: '把集群和本节点的状态脱敏后打包，便于分享',
      }),
    )
    .option('-f, --file <file>', say({ en: 'the .tar.gz to write', zh: '要写入的 .tar.gz 文件' }))
    .option('--force', say({ en: 'replace the file if it is there', zh: '文件已存在时覆盖' }))
    .option('--root <folder>', root)
    .option('--no-node', say({ en: 'leave this node out', zh: '不采集本节点' }))
    .option('--no-cluster', say({ en: 'leave the cluster out', zh: '不采集集群' }))
    .action(async (flags: CollectFlags) => finish((await import('./collect-command.js')).runCollect(flags)));
  addSharingOptions(addConnectOptions(collect, language), language);

  addSharingOptions(program.command('redact'), language)
    .description(
      say({ en: 'print a text without its tokens, keys and passwords', zh: '去掉文本中的 token、私钥和密码后输出' }),
    )
    .argument('[path]', say({ en: 'by default standard input', zh: '默认读取标准输入' }))
    .action(async (path: string | undefined, flags: SharingFlags) =>
      finish((await import('./redact-command.js')).runRedact(path, flags)),
    );

  addCommonOptions(program.command('explain'), language)
    .description(say({ en: 'say what a diagnosis means, and what to do', zh: '说明某个诊断的含义和处理办法' }))
    .argument('<id>', say({ en: 'such as network/ip-range-exhausted', zh: '例如 network/ip-range-exhausted' }))
    .action(async (id: string, flags: CommonFlags) =>
      finish((await import('./rule-commands.js')).runExplain(id, flags)),
    );

  addCommonOptions(program.command('rules'), language)
    .description(say({ en: 'list every diagnosis', zh: '列出全部诊断' }))
    .action(async (flags: CommonFlags) => finish((await import('./rule-commands.js')).runRules(flags)));

  addMcpCommands(program, language, finish);
  addCompletionCommands(program, language, finish);
}
