import { compareSettings, comparisonText, settingsOfAgent, settingsOfRancher } from '../rancher/agent-settings.js';
import { agentIn } from '../rancher/downstream.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

type Fault = 'server' | 'checksum' | 'no-authority' | 'outdated';

function findFaults(state: State): [Fault, Sign][] {
  const [deployment, rancher] = [agentIn(state), settingsOfRancher(state)];
  if (!deployment || !rancher) return [];
  const agent = settingsOfAgent(deployment);
  const differences = compareSettings(agent, rancher).filter(({ isSame }) => !isSame);
  // Without the same address, these may be the settings of another Rancher.
  const isItsRancher = rancher.server && !differences.some(({ setting }) => setting === 'server-url');
  const sign = (text: string, facts: Sign['facts']): Sign =>
    signOn(deployment, state, text, { facts, confidence: isItsRancher ? 'confirmed' : 'likely' });
  const faults = differences.map((difference): [Fault, Sign] => {
    const { setting, agent: has, rancher: wanted } = difference;
    const text = `${setting}: ${comparisonText(difference)}`;
    if (setting === 'server-url') return ['server', sign(text, { agentServer: has, serverUrl: wanted })];
    if (setting !== 'cacerts' || !has) return ['outdated', sign(text, { setting })];
    return wanted
      ? ['checksum', sign(text, { agentChecksum: has, serverChecksum: wanted })]
      : ['no-authority', sign(text, {})];
  });
  if (agent.isStrict && agent.checksum === '' && rancher.checksum === '')
    faults.push(['no-authority', sign('STRICT_VERIFY=true, and cacerts is empty', { mode: 'strict' })]);
  return faults;
}

/** An inspection of the agent's Deployment beside Rancher's settings. */
export const agentDiffers =
  (wanted: Fault) =>
  (state: State): Sign[] =>
    state.derive(findFaults).flatMap(([fault, sign]) => (fault === wanted ? sign : []));
