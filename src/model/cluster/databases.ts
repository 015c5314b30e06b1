import { present } from '../lookup.js';
import { type Observation, observationOn } from '../observation.js';
import type { State } from '../state.js';
import { podsBehind, servicesCalledBy } from './services.js';

const USUAL_PORTS: Record<string, number> = { MySQL: 3306, PostgreSQL: 5432, Redis: 6379, MongoDB: 27017 };

/** Where a client's complaint is of a fault in its database: that database's pod, if the client calls only one. */
export function databaseBlamedBy(
  { pod = '', namespace, database = '' }: Record<string, string>,
  state: State,
): Observation | undefined {
  const client = present(state.find('Pod', namespace, pod));
  const called = client ? servicesCalledBy(client, state) : [];
  const [only, other] = called.filter(({ spec }) => spec?.ports?.some(({ port }) => port === USUAL_PORTS[database]));
  const [server] = only && !other ? podsBehind(only, state) : [];
  return (
    server && observationOn(server, state, `${pod} calls Service ${only?.metadata.name}`, { confidence: 'likely' })
  );
}
