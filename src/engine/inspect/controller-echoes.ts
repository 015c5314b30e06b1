import type { Sighting, Stream } from '../match/tally.js';

/** The files of the controllers that make pods and bind claims, as their log lines name them. K3s has them in its own log. */
const OF_CONTROLLER = /\b(?:replica_set|stateful_set|(?:daemon|job|deployment|pv)_controller)\.go:\d/;

/**
 * A controller logs each failure that it also records on the object, but often without the object or its namespace. Where
 * the objects tell of the same fault, those lines would be a second finding, about the node that holds the log.
 */
export function withoutControllerEchoes<S extends Sighting & { stream: Stream }>(sightings: S[]): S[] {
  const told = new Set(sightings.flatMap(({ id, stream, place }) => (stream.isOfObjects && place.namespace ? id : [])));
  return sightings.filter(
    ({ id, stream, samples }) =>
      stream.isOfObjects || !told.has(id) || !samples.every(({ written }) => OF_CONTROLLER.test(written)),
  );
}
