import type { Command } from 'commander';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { concurrencyOf } from '../flags/concurrency.js';
import { type ConnectFlags, connectOptionsOf } from '../flags/connect-options.js';
import { addReportOptions, type Finish, type ReportFlags, repeatable } from '../flags/options.js';
import { exitStatusOf, preferencesOf, printReport } from '../output/reporting.js';
import { print, screenOptions } from '../terminal/console.js';
import { StatusLine } from '../terminal/status-line.js';

interface FleetFlags extends ReportFlags, ConnectFlags {
  allContexts?: boolean;
  server?: string;
  tokenFile?: string;
  caFile?: string;
  cluster?: string[];
  concurrency?: string;
}

export function addFleet(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  const fleet = program
    .command('fleet')
    .description(
      say({
        en: 'check every cluster of a Rancher server, or every context',
        zh: '检查 Rancher 管理的全部集群，或全部 context',
      }),
    )
    .option(
      '--kubeconfig <file>',
      say({
        en: "one downloaded from Rancher; by default kubectl's",
        zh: '从 Rancher 下载的 kubeconfig，默认与 kubectl 相同',
      }),
    )
    .option('--context <name>', say({ en: 'the context that leads to Rancher', zh: '指向 Rancher 的 context' }))
    .option(
      '--all-contexts',
      say({
        en: "the kubeconfig's contexts, without asking Rancher",
        zh: '不查询 Rancher，检查 kubeconfig 的全部 context',
      }),
    )
    .option(
      '--server <url>',
      say({ en: "Rancher's address, in place of a kubeconfig", zh: 'Rancher 的地址（不使用 kubeconfig）' }),
    )
    .option(
      '--token-file <file>',
      say({
        en: 'holds an API token; by default $RANCHER_TOKEN',
        zh: '存放 API token 的文件，默认读取 $RANCHER_TOKEN',
      }),
    )
    .option(
      '--ca-file <file>',
      say({ en: "the CA of Rancher's certificate, as PEM", zh: '签发 Rancher 证书的 CA（PEM 格式）' }),
    )
    .option(
      '--cluster <name>',
      say({ en: 'only this name or id; * matches any text', zh: '只检查该名称或 ID 的集群，可用 * 通配' }),
      repeatable,
    )
    .option(
      '--timeout <duration>',
      say({ en: 'how long a cluster may be silent; 5s by default', zh: '单个集群无响应多久后放弃，默认 5s' }),
    )
    .option('--concurrency <count>', say({ en: 'clusters read at once; 6 by default', zh: '同时读取的集群数，默认 6' }))
    .action((flags: FleetFlags) => finish(runFleet(flags)));
  addReportOptions(fleet, language);
}

async function runFleet(flags: FleetFlags): Promise<number> {
  const { renderFleetMarkdown, renderFleetTerminal } = await import('../../../report/fleet.js');
  const { diagnoseFleet } = await import('../../fleet/diagnose-fleet.js');
  const { allContexts, server, tokenFile, caFile, cluster: clusters, output, verbose } = flags;
  const status = new StatusLine();
  const report = await diagnoseFleet({
    ...(await preferencesOf(flags)),
    ...connectOptionsOf(flags),
    allContexts,
    server,
    tokenFile,
    caFile,
    clusters,
    concurrency: concurrencyOf(flags.concurrency),
    onProgress: (done, all, name) => status.show(`${done}/${all} ${name}`),
  }).finally(() => status.clear());
  const { complete } = report.fleet;
  if (output !== 'text' && output !== 'markdown') return printReport(report, flags, complete);
  print(output === 'text' ? renderFleetTerminal(report, { ...screenOptions(), verbose }) : renderFleetMarkdown(report));
  return exitStatusOf(report, flags, complete);
}
