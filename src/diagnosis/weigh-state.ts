import { isInFocus } from '../evidence/cluster/dependencies.js';
import { podStanding } from '../evidence/cluster/pod-standing.js';
import type { State } from '../evidence/state.js';
import { formatTime } from '../evidence/time.js';
import type { Reading } from './conclude.js';
import { isContradicted } from './contradict.js';
import { standingOnHost } from './host-standing.js';
import { inspect } from './inspect.js';
import { machineRows } from './machine-rows.js';
import type { MergeOptions } from './merge.js';
import { nodeRead } from './node-read.js';
import type { Observer } from './observe.js';
import { safe } from './quote.js';
import type { Report } from './report.js';
import { tiesOf } from './ties.js';

/** What objects, certificates and probes add to a diagnosis. */
export interface Weighed extends Pick<Reading, 'streams' | 'skipped'> {
  standings: Omit<MergeOptions, 'isIgnored'>;
  summary: Pick<Report, 'cluster' | 'node' | 'machines'>;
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
  return {
    ...inspect(state, observer),
    standings: {
      isContradicted: (trace, stream) => isContradicted(trace, stream, state),
      standingOnHost: standingOnHost(state, observer.rules),
      tiesOf: (trace) => tiesOf(trace, state),
    },
    summary: {
      ...clusterRead(state),
      ...(machines.length > 0 && { machines }),
      ...(state.host && { node: nodeRead(state.host, state, safe) }),
    },
  };
}
