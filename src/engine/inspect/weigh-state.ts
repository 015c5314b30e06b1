import { isInFocus } from '../../model/cluster/dependencies.js';
import { podHealth } from '../../model/cluster/pod-health.js';
import type { Host } from '../../model/host/host.js';
import { machineRows } from '../../model/report/machine-rows.js';
import { nodeRead } from '../../model/report/node-read.js';
import type { Report } from '../../model/report/report.js';
import type { State } from '../../model/state.js';
import { mergeViews } from '../../model/views/merge-views.js';
import { safe } from '../../text/masking/redact.js';
import { formatTime } from '../../text/time.js';
import { type Ties, tiesOf } from '../graph/ties.js';
import type { Observer } from '../match/observe.js';
import type { Sighting, Stream } from '../match/tally.js';
import { judgeBy } from '../timeline/by-state.js';
import type { StateJudge, TimedSighting } from '../timeline/timeline.js';
import { RULES_WITH_CODE } from './checks.js';
import { type Inspected, inspect } from './inspect.js';
import { withoutRetold } from './retold.js';

/** What objects, certificates and probes add to a diagnosis. */
export interface Weighed extends Omit<Inspected, 'passedOver'> {
  judge: StateJudge;
  withoutRetold: (sightings: TimedSighting[], texts: readonly Stream[]) => TimedSighting[];
  tiesOf: (sighting: Sighting) => Ties | undefined;
  summary: Pick<Report, 'cluster' | 'node' | 'nodes' | 'machines'>;
}

function clusterRead(state: State): Pick<Report, 'cluster'> {
  if (!state.survey) return {};
  const { context, server, logs, isComplete } = state.survey;
  const pods = state.all('Pod').filter((pod) => isInFocus(pod, state));
  const starting = pods.filter((pod) => podHealth(pod, state) === 'starting').length;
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
  mergeViews(state);
  const { passedOver, ...inspected } = inspect(state, observer);
  const machines = machineRows(state);
  const nodes = [...state.hosts.keys()].sort().map((name) => nodeRead(state.hosts.get(name) as Host, state, safe));
  return {
    ...inspected,
    withoutRetold: (sightings, texts) => withoutRetold(sightings, texts, state, passedOver),
    judge: judgeBy(state, RULES_WITH_CODE),
    tiesOf: (sighting) => tiesOf(sighting, state),
    summary: {
      ...clusterRead(state),
      ...(machines.length > 0 && { machines }),
      ...(nodes.length > 1 ? { nodes } : nodes[0] && { node: nodes[0] }),
    },
  };
}
