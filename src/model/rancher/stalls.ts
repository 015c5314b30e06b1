import { type Observation, observationOn } from '../observation.js';
import type { State } from '../state.js';
import type { MachineProgress, Stall } from './machine.js';
import { provisioningsIn } from './provisioning.js';

const TEXTS: Record<Stall, string> = {
  roles: 'no machine has the role',
  'check-in': 'waiting for agent to check in and apply initial plan',
  plan: 'failure while applying plan',
  probes: 'waiting for probes',
  'cluster-agent': 'waiting for cluster agent to connect',
};

/** What the Secret shows of an agent that has not reported its plan done. */
function silenceOf({ plan, hasJoined }: MachineProgress): string | undefined {
  if (plan?.isRunning) return 'running';
  return plan?.hasCheckedIn || hasJoined ? 'earlier' : plan?.isWritten ? 'never' : undefined;
}

/** An inspection for the clusters that wait at this point. */
export const stalledAt = (wanted: Stall) =>
  function* (state: State): Generator<Observation> {
    for (const { name, version, stall, awaited, parts, missingRoles } of provisioningsIn(state)) {
      const object = awaited?.object ?? parts[0];
      if (stall !== wanted || !object) continue;
      const detail = (stall === 'probes' ? (awaited?.probes ?? []) : missingRoles).join(', ');
      const machine = awaited && (awaited.host ?? object.metadata.name);
      const silence = awaited && stall === 'check-in' ? silenceOf(awaited) : undefined;
      // The version tells the distribution, and so which commands to give.
      const lead = [machine ?? name, awaited?.address, version && `(${version})`].filter(Boolean).join(' ');
      const text = silence && silence !== 'never' ? 'waiting for plan to be applied' : TEXTS[stall];
      yield observationOn(object, state, [lead, text, detail].filter(Boolean).join(': '), {
        facts: { cluster: name, machine, silence, [stall === 'probes' ? 'probes' : 'roles']: detail },
        // Without the Secret, a first plan that failed looks the same.
        confidence: stall === 'check-in' && !awaited?.plan ? 'likely' : 'confirmed',
      });
    }
  };
