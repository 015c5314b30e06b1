import { isInFocus } from '../evidence/cluster/dependencies.js';
import { podStanding } from '../evidence/cluster/pod-standing.js';
import type { Host } from '../evidence/host/host.js';
import type { State } from '../evidence/state.js';
import { formatTime } from '../evidence/time.js';
import { type Ties, tiesOf } from './graph/ties.js';
import { inspect } from './inspect.js';
import { machineRows } from './machine-rows.js';
import { nodeRead } from './node-read.js';
import type { Observer } from './observe.js';
import { safe } from './quote.js';
import type { Reading } from './reading.js';
import type { Report } from './report.js';
import type { Sighting } from './tally.js';
import { judgeBy } from './timeline/by-state.js';
import type { StateJudge } from './timeline/timeline.js';

/** What objects, certificates and probes add to a diagnosis. */
export interface Weighed extends Pick<Reading, 'streams' | 'skipped'> {
  judge: StateJudge;
  tiesOf: (sighting: Sighting) => Ties | undefined;
  summary: Pick<Report, 'cluster' | 'node' | 'nodes' | 'machines'>;
}

function clusterRead(state: State): Pick<Report, 'cluster'> {
  if (!state.survey) return {};
  const { context, server, logs, isComplete } = state.survey;
  const pods = state.all('Pod').filter((pod) => isInFocus(pod, state));
  const starting = pods.filter((pod) => podStanding(pod, state) === 'starting').length;
  const counts = { objects: state.size, pods: pods.length, starting, logs };
  return {
    cluster: {
      context: safe(context),
      server: safe(server),
      time: formatTime(state.now),
      ...counts,
      complete: isComplete,
      ...((state.focus?.namespace || state.focus?.objects) && { focused: true }),
    },
  };
}

/** All that a diagnosis does with state goes through here, so that the bundle for pastes can leave it out. */
export function weighState(state: State, observer: Observer): Weighed {
  const machines = machineRows(state);
  const nodes = [...state.hosts.keys()].sort().map((name) => nodeRead(state.hosts.get(name) as Host, state, safe));
  return {
    ...inspect(state, observer),
    judge: judgeBy(state, observer.rules),
    tiesOf: (sighting) => tiesOf(sighting, state),
    summary: {
      ...clusterRead(state),
      ...(machines.length > 0 && { machines }),
      ...(nodes.length > 1 ? { nodes } : nodes[0] && { node: nodes[0] }),
    },
  };
}
