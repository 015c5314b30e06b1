import { provisioningsIn, type Stall } from '../rancher/provisioning.js';
import type { State } from '../state.js';
import { type Sign, signOn } from './sign.js';

const TEXTS: Record<Stall, string> = {
  roles: 'no machine has the role',
  'check-in': 'waiting for agent to check in and apply initial plan',
  plan: 'failure while applying plan',
  probes: 'waiting for probes',
  'cluster-agent': 'waiting for cluster agent to connect',
};

/** An inspection for the clusters that wait at this point. */
export const stalledAt = (wanted: Stall) =>
  function* (state: State): Generator<Sign> {
    for (const { name, stall, awaited, parts, missingRoles } of provisioningsIn(state)) {
      const object = awaited?.object ?? parts[0];
      if (stall !== wanted || !object) continue;
      const detail = (stall === 'probes' ? (awaited?.probes ?? []) : missingRoles).join(', ');
      const machine = awaited && (awaited.host ?? object.metadata.name);
      const lead = [machine ?? name, awaited?.address].filter(Boolean).join(' ');
      yield signOn(object, state, [lead, TEXTS[stall], detail].filter(Boolean).join(': '), {
        facts: { cluster: name, machine, ...(stall === 'probes' && { probes: detail }) },
        // Without the Secret, a first plan that failed looks the same.
        confidence: stall === 'check-in' && !awaited?.isPlanRead ? 'likely' : 'confirmed',
      });
    }
  };
