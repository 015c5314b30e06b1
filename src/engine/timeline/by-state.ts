import type { Host } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import type { State } from '../../model/state.js';
import type { Rule } from '../../rules/rule.js';
import { elapsed } from '../../text/time.js';
import { verdictOfHost } from './by-host.js';
import { verdictOfObjects } from './by-objects.js';
import type { StateJudge, TimedSighting } from './timeline.js';

/** The node whose log holds the message, or else the node that it is about, if that node was read. */
function hostOf({ stream: { origin }, place }: TimedSighting, state: State): Host | undefined {
  const writer = state.hosts.get(origin.node ?? '');
  if (writer?.logs.some(({ source }) => source === origin.source)) return writer;
  const node = place.node ?? present(state.find('Pod', place.namespace, place.pod ?? ''))?.spec?.nodeName;
  return state.hosts.get(node ?? '');
}

/** State outranks messages: the node that wrote one, its rule's own test, and then its object may each show it to be over. */
export function judgeBy(state: State, rules: readonly Rule[]): StateJudge {
  const whole = new Map(rules.map((rule) => [rule.id, rule]));
  return (sighting) => {
    const { ended, samples, count } = sighting;
    const host = hostOf(sighting, state);
    const now = host?.time ?? state.now;
    // The latest that it can have been, in UTC and with a year.
    const time = ended && now + elapsed(now, ended.time) - ended.least;
    const onHost = host && time !== undefined ? verdictOfHost(sighting, { host, time, state }) : undefined;
    if (onHost) return onHost;
    const message = { facts: samples[0]?.facts ?? {}, time, count, host };
    return whole.get(sighting.id)?.isOver?.(message, state) ? 'past' : verdictOfObjects(sighting, state);
  };
}
