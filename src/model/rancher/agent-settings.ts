import { present } from '../lookup.js';
import type { RancherObject } from '../objects/custom-types.js';
import type { ObjectOf } from '../objects/object-types.js';
import type { State } from '../state.js';
import { checksumOf } from './checksum.js';
import { SETTING } from './kept.js';

/** What an agent is deployed with; undefined where it is not known. It has no place for a token, so none can be sent. */
export interface AgentSettings {
  server?: string | undefined;
  /** Empty if there is none. */
  checksum?: string | undefined;
  isStrict?: boolean | undefined;
}

/** Empty for a variable that is not set; undefined for one whose value comes from elsewhere. */
export function variableOf({ spec, printed }: ObjectOf<'Deployment'>, name: string): string | undefined {
  const containers = spec?.template?.spec?.containers ?? [];
  const container = containers.find((one) => one.name === 'cluster-register') ?? containers[0];
  const variable = container?.env?.findLast((one) => one.name === name);
  // Text may have lost the variable's line.
  if (printed && !variable) return undefined;
  return !container || variable?.valueFrom || (!variable && container.envFrom) ? undefined : (variable?.value ?? '');
}

export function settingsOfAgent(agent: ObjectOf<'Deployment'>): AgentSettings {
  const strict = variableOf(agent, 'STRICT_VERIFY');
  return {
    // What follows the host may have been masked.
    server: variableOf(agent, 'CATTLE_SERVER')?.split(' ')[0],
    checksum: variableOf(agent, 'CATTLE_CA_CHECKSUM'),
    isStrict: strict === undefined ? undefined : strict.toLowerCase() === 'true',
  };
}

/**
 * What Rancher would deploy an agent with today. A downstream cluster has settings too, with a CA of their own, but its
 * server-url is empty: those give undefined.
 */
export function settingsOfRancher(state: State): AgentSettings | undefined {
  const settingNamed = (name: string): string | undefined => {
    const setting: RancherObject | undefined = present(state.find(SETTING, undefined, name));
    // One of which only the metadata was read has neither.
    return setting?.value || (setting?.default ?? setting?.value);
  };
  const [server, pem, mode] = ['server-url', 'cacerts', 'agent-tls-mode'].map(settingNamed);
  if (server === '' || (server ?? pem ?? mode) === undefined) return undefined;
  // As pkg/systemtemplate/import.go has it.
  const checksum = pem && checksumOf(pem.replace(/\n?$/, '\n'));
  return { server, checksum, isStrict: mode ? mode === 'strict' : undefined };
}

/** Two ways of writing one address are equal in this form. */
export const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : url);

export interface Comparison {
  setting: 'server-url' | 'cacerts' | 'agent-tls-mode';
  agent: string;
  rancher: string;
  isSame: boolean;
}

/** Each setting that is known on both sides. */
export function compareSettings(agent: AgentSettings, rancher: AgentSettings): Comparison[] {
  const shown = ({ server, checksum, isStrict }: AgentSettings) => ({
    'server-url': server && originOf(server),
    cacerts: checksum,
    'agent-tls-mode': isStrict === undefined ? undefined : isStrict ? 'strict' : 'system-store',
  });
  const [ours, theirs] = [shown(agent), shown(rancher)];
  return (['server-url', 'cacerts', 'agent-tls-mode'] as const).flatMap((setting) => {
    const [one, other] = [ours[setting], theirs[setting]];
    return one === undefined || other === undefined
      ? []
      : { setting, agent: one, rancher: other, isSame: one === other };
  });
}

export const comparisonText = ({ agent, rancher, isSame }: Comparison): string =>
  isSame ? agent || '""' : `agent ${agent || '""'}, Rancher ${rancher || '""'}`;
