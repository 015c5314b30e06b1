import { SECOND } from '../../text/time.js';
import type { Sighting, Tally } from '../match/tally.js';
import { between, isLater, type Moment } from './moment.js';

/** Caches lag, so a complaint may be repeated for a moment after its cause has gone. */
const ECHO = 3 * SECOND;

/** Whether its own stream later says that the fault has ended. */
export function hasRecovered({ id, place, first, last }: Sighting, { recoveries }: Tally): boolean {
  const own = [recoveries.get(`${id} `), place.pod ? recoveries.get(`${id} ${place.pod}`) : undefined];
  const relevant = place.pod ? own : [...recoveries.values()].filter((recovery) => recovery.id === id);
  const isEcho = (moment: Moment): boolean =>
    isLater(moment, first) && last.time !== undefined && (between(first, last) ?? ECHO) < ECHO;
  return relevant.some((recovery) => recovery && (isLater(recovery.moment, last) || isEcho(recovery.moment)));
}
