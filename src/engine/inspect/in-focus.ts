// A live reading fetches only the logs that are in focus. Files hold them all, so these leave the others out.
import { isInFocus } from '../../model/cluster/dependencies.js';
import { present } from '../../model/lookup.js';
import type { Place } from '../../model/record.js';
import type { State } from '../../model/state.js';
import { objectAt } from '../graph/ties.js';
import type { Sighting, Stream } from '../match/tally.js';

/** What everything rests on. A message of any other family is about some one object, even where it names none. */
const FOUNDATION = /^(?:node|etcd|tls|distro|runtime|network|dns)\//;

function isPlaceInFocus(place: Place, state: State): boolean {
  const object = present(objectAt(place, state));
  return object ? isInFocus(object, state) : !state.focus?.objects && place.namespace === state.focus?.namespace;
}

const isNarrowed = ({ focus }: State): boolean => Boolean(focus?.objects ?? focus?.namespace);

export const isStreamInFocus = ({ origin }: Stream, state: State): boolean =>
  !origin.pod || !isNarrowed(state) || isPlaceInFocus(origin, state);

export function isSightingInFocus({ id, place, stream, first }: Sighting & { stream: Stream }, state: State): boolean {
  if (stream.isOfObjects || !isNarrowed(state)) return true;
  if (place.pod ?? place.object) return isPlaceInFocus(place, state);
  const printed = state.printedAt(stream.origin.source, first.line);
  if (printed) return isInFocus(printed, state);
  const node = present(objectAt(place, state));
  if (node && !isInFocus(node, state)) return false;
  // Beside a whole cluster's logs and objects, a line that names nothing is seldom about this object. In a paste it is.
  return FOUNDATION.test(id) || !(stream.origin.node ?? stream.origin.component ?? state.hasPrintedLists);
}
