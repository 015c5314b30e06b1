import { HOUR, latest, parseTime } from '../../text/time.js';
import type { KubeObject, ObjectOf, Pod } from '../objects/object-types.js';
import type { View } from '../objects/view.js';

/** All that was shown of one object. */
export interface Shown {
  views: View[];
  events: View[];
}

/** kubectl prints a longer age in hours or days. */
const TO_THE_MINUTE = 3 * HOUR;

function timesIn(object: KubeObject): (string | undefined)[] {
  const { startTime, containerStatuses = [], initContainerStatuses = [] } = (object as Pod).status ?? {};
  const states = [...containerStatuses, ...initContainerStatuses].flatMap(({ state, lastState }) => [state, lastState]);
  return [
    object.metadata.creationTimestamp,
    startTime,
    ...states.map((one) => one?.running?.startedAt ?? one?.terminated?.finishedAt),
    ...(object.status?.conditions ?? []).map(({ lastTransitionTime }) => lastTransitionTime),
  ];
}

/** Moments that are shown both as a time and as an age. */
function pairsIn({ views, events }: Shown): [time: string | undefined, age: number | undefined][] {
  const described = views.findLast(({ line, lastLine }) => lastLine > line)?.object as Pod | undefined;
  const scheduled = events.findLast(({ object }) => (object as ObjectOf<'Event'>).reason === 'Scheduled');
  return [
    [described?.metadata.creationTimestamp, views.findLast(({ ages }) => ages?.created !== undefined)?.ages?.created],
    [described?.status?.startTime, scheduled?.ages?.last],
    ...views.map(({ printedAt }): [string | undefined, number] => [printedAt, 0]),
  ];
}

/** The earliest that the text can have been printed, and whether that is within a minute of when it was. */
export function printTimeOf(all: readonly Shown[]): { time: number | undefined; isExact: boolean } {
  let time: number | undefined;
  let isExact = false;
  for (const shown of all) {
    for (const one of shown.views.flatMap(({ object }) => timesIn(object))) time = latest(time, parseTime(one ?? ''));
    for (const [moment, age] of pairsIn(shown)) {
      const then = parseTime(moment ?? '');
      if (then === undefined || age === undefined) continue;
      time = latest(time, then + age);
      isExact ||= age < TO_THE_MINUTE;
    }
  }
  return { time, isExact };
}
