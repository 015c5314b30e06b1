import { withConnection } from '../../engine/describe/connection-flags.js';
import { type RunOptions, run } from '../../engine/run.js';
import type { Source } from '../../model/entry.js';
import {
  compareSettings,
  comparisonText,
  originOf,
  settingsOfAgent,
  settingsOfRancher,
  variableOf,
} from '../../model/rancher/agent-settings.js';
import { agentIn } from '../../model/rancher/downstream.js';
import type { ConnectionStep, Report } from '../../model/report/report.js';
import { stateOf } from '../../model/state.js';
import { readFiles } from '../../sources/files/read-files.js';
import { readAgent, readSettings } from '../../sources/rancher/read-settings.js';
import { tryServer } from '../../sources/rancher/try-server.js';
import { safe } from '../../text/masking/redact.js';
import type { ConnectOptions } from '../../transport/kubernetes/connect.js';
import { connectionOf } from '../../transport/kubernetes/connection.js';

export interface AgentOptions extends RunOptions {
  /** The one address that is tried. None that is found in a cluster ever is. */
  url?: URL | undefined;
  downstream?: ConnectOptions | undefined;
  management?: ConnectOptions | undefined;
  /** For each step. */
  timeout: number;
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
  const objects = [
    ...(downstream ? [await readAgent(downstream)] : []),
    ...(management ? await readSettings(management) : []),
  ];
  const state = stateOf(objects);
  const deployment = agentIn(state);
  const [agent, rancher] = [deployment && settingsOfAgent(deployment), settingsOfRancher(state)];
  const compared = (agent && rancher ? compareSettings(agent, rancher) : []).map(
    (one): ConnectionStep => ({ step: one.setting, ok: one.isSame, detail: comparisonText(one) }),
  );
  const tried = url ? await tryServer(url, agent ?? rancher ?? {}, timeout) : [];

  const isElsewhere = url && agent?.server && originOf(agent.server) !== url.origin;
  const hasProxy = url && deployment && ['HTTPS_PROXY', 'https_proxy'].some((name) => variableOf(deployment, name));
  const failures = tried.filter(({ ok }) => !ok);
  const texts = failures.map(({ detail }) => ({ source: `${url?.origin}`, chunks: [Buffer.from(`${detail}\n`)] }));
  const connection = [...compared, ...tried].map((one) => ({ ...one, detail: safe(one.detail) }));
  const source: Source = async (sink) => {
    for (const object of objects) await sink.add({ type: 'object', object });
    if (isElsewhere) await sink.add({ type: 'skipped', source: `CATTLE_SERVER=${agent.server}`, reason: NOT_TRIED });
    if (hasProxy) await sink.add({ type: 'skipped', source: 'HTTPS_PROXY', reason: NO_PROXY });
    await readFiles(texts, sink);
  };
  const sides = { downstream: connectionOf(downstream ?? {}), rancher: management && connectionOf(management) };
  const { report } = await run(source, options);
  return {
    report: { ...withConnection(report, sides.downstream, sides), connection },
    isComplete:
      connection.length > 0 && !failures.length && report.skipped.every(({ source }) => source === 'HTTPS_PROXY'),
  };
}
