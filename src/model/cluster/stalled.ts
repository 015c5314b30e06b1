import type { State } from '../state.js';
import { isInClosingNamespace } from './deletion.js';
import { type Workload, workloadsIn } from './selectors.js';
import { workloadHealth } from './workloads.js';

export const findStalled = (state: State): Workload[] =>
  workloadsIn(state).filter((one) => !isInClosingNamespace(one, state) && workloadHealth(one, state) === 'stalled');
