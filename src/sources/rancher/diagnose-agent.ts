import { builtInRules } from '../../diagnosis/built-in.js';
import { conclude, type Preferences } from '../../diagnosis/conclude.js';
import { withConnection } from '../../diagnosis/connection-flags.js';
import { safe } from '../../diagnosis/quote.js';
import type { ConnectionStep, Report } from '../../diagnosis/report.js';
import {
  compareSettings,
  comparisonText,
  originOf,
  settingsOfAgent,
  settingsOfRancher,
  variableOf,
} from '../../evidence/rancher/agent-settings.js';
import { agentIn } from '../../evidence/rancher/downstream.js';
import type { Recogniser } from '../../rules/rule.js';
import { connectionOf } from '../cluster/connection.js';
import type { ConnectOptions } from '../cluster/diagnose-cluster.js';
import { Intake } from '../intake.js';
import { readFiles } from '../read-files.js';
import { readAgent, readSettings } from './read-settings.js';
import { tryServer } from './try-server.js';

export interface AgentOptions extends Preferences {
  /** The one address that is tried. None that is found in a cluster ever is. */
  url?: URL | undefined;
  downstream?: ConnectOptions | undefined;
  management?: ConnectOptions | undefined;
  /** For each step. */
  timeout: number;
  rules?: readonly Recogniser[] | undefined;
}

const NOT_TRIED = {
  en: 'the agent is set to this address, which is not the one given and was not tried',
  zh: 'agent 配置的是这个地址，与给出的地址不同，未做检查',
};
const NO_PROXY = {
  en: 'the agent has a proxy, and this machine connected without it',
  zh: 'agent 配置了代理，而本机是直连的',
};

/** Compares the agent with Rancher's settings, and tries its way to `url`. `isComplete` is whether finding nothing means anything. */
export async function diagnoseAgent(options: AgentOptions): Promise<{ report: Report; isComplete: boolean }> {
  const { url, downstream, management, timeout } = options;
  const observer = { rules: builtInRules(options.rules) };
  const intake = new Intake(observer, { workers: 0 });
  if (downstream) await readAgent(downstream, intake.state);
  if (management) await readSettings(management, intake.state);
  const deployment = agentIn(intake.state);
  const [agent, rancher] = [deployment && settingsOfAgent(deployment), settingsOfRancher(intake.state)];
  const compared = (agent && rancher ? compareSettings(agent, rancher) : []).map(
    (one): ConnectionStep => ({ step: one.setting, ok: one.isSame, detail: comparisonText(one) }),
  );
  const tried = url ? await tryServer(url, agent ?? rancher ?? {}, timeout) : [];

  const isElsewhere = url && agent?.server && originOf(agent.server) !== url.origin;
  if (isElsewhere) intake.skip(`CATTLE_SERVER=${agent.server}`, NOT_TRIED);
  if (url && deployment && ['HTTPS_PROXY', 'https_proxy'].some((name) => variableOf(deployment, name)))
    intake.skip('HTTPS_PROXY', NO_PROXY);
  const failures = tried.filter(({ ok }) => !ok);
  const texts = failures.map(({ detail }) => ({ source: `${url?.origin}`, chunks: [Buffer.from(`${detail}\n`)] }));
  const connection = [...compared, ...tried].map((one) => ({ ...one, detail: safe(one.detail) }));
  const sides = { downstream: connectionOf(downstream ?? {}), rancher: management && connectionOf(management) };
  const report = conclude(await readFiles(texts, intake), observer, options);
  return {
    report: { ...withConnection(report, sides.downstream, sides), connection },
    isComplete: connection.length > 0 && !failures.length && !isElsewhere,
  };
}
