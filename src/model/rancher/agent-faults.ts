import { type Observation, observationOn } from '../observation.js';
import type { State } from '../state.js';
import { compareSettings, comparisonText, settingsOfAgent, settingsOfRancher } from './agent-settings.js';
import { agentIn } from './downstream.js';

type Fault = 'server' | 'checksum' | 'no-authority' | 'outdated';

function findFaults(state: State): [Fault, Observation][] {
  const [deployment, rancher] = [agentIn(state), settingsOfRancher(state)];
  if (!deployment || !rancher) return [];
  const agent = settingsOfAgent(deployment);
  const differences = compareSettings(agent, rancher).filter(({ isSame }) => !isSame);
  // Without the same address, these may be the settings of another Rancher.
  const isItsRancher = rancher.server && !differences.some(({ setting }) => setting === 'server-url');
  const observation = (text: string, facts: Observation['facts']): Observation =>
    observationOn(deployment, state, text, { facts, confidence: isItsRancher ? 'confirmed' : 'likely' });
  const faults = differences.map((difference): [Fault, Observation] => {
    const { setting, agent: has, rancher: wanted } = difference;
    const text = `${setting}: ${comparisonText(difference)}`;
    if (setting === 'server-url') return ['server', observation(text, { agentServer: has, serverUrl: wanted })];
    if (setting !== 'cacerts' || !has) return ['outdated', observation(text, { setting })];
    return wanted
      ? ['checksum', observation(text, { agentChecksum: has, serverChecksum: wanted })]
      : ['no-authority', observation(text, {})];
  });
  if (agent.isStrict && agent.checksum === '' && rancher.checksum === '')
    faults.push(['no-authority', observation('STRICT_VERIFY=true, and cacerts is empty', { mode: 'strict' })]);
  return faults;
}

/** An inspection of the agent's Deployment beside Rancher's settings. */
export const agentDiffers =
  (wanted: Fault) =>
  (state: State): Observation[] =>
    state.derive(findFaults).flatMap(([fault, observation]) => (fault === wanted ? observation : []));
