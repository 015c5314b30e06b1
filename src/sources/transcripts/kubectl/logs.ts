import type { Reader } from '../output.js';
import { requestOf } from './request.js';

const LAST_LINES = 40;

/** The end of one pod's log, for the checks that compare it with the objects. Its messages are found like any others. */
export const kubectlLogs: Reader = {
  name: 'kubectl logs',
  reads: (command) => requestOf(command)?.pod !== undefined,
  *read({ command, lines }) {
    const { namespace, pod } = requestOf(command) ?? {};
    const text = lines.filter(Boolean).slice(-LAST_LINES).join('\n');
    if (pod && text) yield { type: 'log-tail', namespace, pod, text };
  },
};
