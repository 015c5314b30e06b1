import type { Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { isFailing, isNodeDown } from './pod-health.js';

const findFailing = (state: State): Pod[] =>
  state.all('Pod').filter((pod) => isFailing(pod, state) && !/^(?:Failed|Succeeded)$/.test(pod.status?.phase ?? ''));
export const failingOnLiveNodes = (state: State): Pod[] =>
  state.derive(findFailing).filter(({ spec }) => !isNodeDown(spec?.nodeName, state));

/**
 * For the checks that let no pod pass as healthy for want of a rule that knows why it is not. They need our own
 * reading: other collectors do not say when they read a pod, and a paste holds whatever its author picked.
 */
export const surveyedPods = (state: State): Pod[] => (state.survey ? state.all('Pod') : []);
