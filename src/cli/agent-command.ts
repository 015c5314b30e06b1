import { safe } from '../diagnosis/quote.js';
import { InputError } from '../evidence/input-error.js';
import type { ObjectOf } from '../evidence/object-types.js';
import { connect } from '../sources/cluster/diagnose-cluster.js';
import { diagnose } from '../sources/diagnose.js';
import { type AgentSettings, tryServer } from '../sources/rancher/try-server.js';
import { type ConnectFlags, connectOptionsOf } from './cluster-command.js';
import type { ReportFlags } from './options.js';
import { preferencesOf, printReport } from './reporting.js';

export interface AgentFlags extends ReportFlags, ConnectFlags {
  cluster: boolean;
}

const DEPLOYMENT = '/apis/apps/v1/namespaces/cattle-system/deployments/cattle-cluster-agent';
const TIMEOUT = 10_000;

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

async function readAgent(flags: AgentFlags): Promise<AgentSettings> {
  const client = connect(connectOptionsOf(flags));
  try {
    const { spec } = await client.json<ObjectOf<'Deployment'>>({ path: DEPLOYMENT });
    const env = spec?.template.spec?.containers.flatMap((container) => container.env ?? []);
    const value = (name: string) => env?.find((one) => one.name === name)?.value;
    return {
      server: value('CATTLE_SERVER'),
      checksum: value('CATTLE_CA_CHECKSUM'),
      isStrict: value('STRICT_VERIFY') === 'true',
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const why = safe((error as Error).message);
    throw new InputError({
      en: `cattle-cluster-agent could not be read (${why}). Give the downstream cluster's own kubeconfig, or --no-cluster to try Rancher alone.`,
      zh: `无法读取 cattle-cluster-agent（${why}）。请使用下游集群自己的 kubeconfig，或加 --no-cluster 只检查 Rancher。`,
    });
  } finally {
    client.close();
  }
}

export async function runAgent(typed: string, flags: AgentFlags): Promise<number> {
  const url = urlOf(typed);
  const preferences = await preferencesOf(flags);
  const agent = flags.cluster ? await readAgent(flags) : undefined;
  const steps = await tryServer(url, agent, connectOptionsOf(flags).timeout ?? TIMEOUT);
  const connection = steps.map((one) => ({ ...one, detail: safe(one.detail) }));
  const failure = steps.find(({ ok }) => !ok);
  const report = await diagnose(
    [{ name: url.origin, bytes: Buffer.from(`${failure?.detail ?? 'pong'}\n`) }],
    preferences,
  );
  const isElsewhere = agent?.server && agent.server.replace(/(?::443)?\/*$/, '').toLowerCase() !== url.origin;
  if (isElsewhere) {
    const reason = {
      en: 'the agent is set to this address, which is not the one given and was not tried',
      zh: 'agent 配置的是这个地址，与给出的地址不同，未做检查',
    };
    report.skipped.push({ source: safe(`CATTLE_SERVER=${agent.server}`), reason: reason[report.language] });
  }
  if (!flags.output || flags.output === 'text') {
    for (const { step, ok, detail } of connection) process.stdout.write(`${ok ? '✓' : '✗'} ${step}: ${detail}\n`);
    if (!failure && !isElsewhere) return 0;
    process.stdout.write('\n');
  }
  return printReport(Object.assign(report, { connection }), flags, !failure && !isElsewhere);
}
