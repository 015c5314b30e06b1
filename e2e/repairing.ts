import { DIE_AT, wasInterrupted } from '../test/support/interruptions.js';
import { KUBEVET } from './lab.js';

/**
 * Runs fix and undo in a lab, with a journal of their own there. Each gives the JSON report, with `status` and `stdout`.
 * `flags` are added to every command.
 */
export function repairer(lab, name, flags = []) {
  const folder = name.startsWith('/') ? name : `/var/lib/kubevet/${name}`;
  const env = { KUBEVET_STATE_DIR: folder };
  const report = async (...args) => {
    const { status, stdout, stderr } = await lab.kubevet([...args, ...flags, '-o', 'json'], { env });
    return { status, stdout, stderr, ...(stdout && JSON.parse(stdout)) };
  };
  const interrupting = async (interruption, args) => {
    // The shell turns SIGKILL into the status 137.
    const command = ['bash', '-c', '"$@"; exit $?', '-', process.execPath, '--require', DIE_AT, KUBEVET];
    const result = await lab.exec([...command, ...args, ...flags], { env: { ...env, ...interruption.env } });
    return wasInterrupted(interruption, result);
  };
  return {
    folder,
    plan: (...args) => report('fix', ...args),
    // A loaded machine may need longer than the usual wait.
    fix: (...args) => report('fix', '--wait', '200s', ...args, '--apply', '--yes'),
    undo: (...args) => report('undo', ...args, '--yes'),
    /** Each is false if the command ended before the interruption. */
    interrupted: (interruption, ...args) =>
      interrupting(interruption, ['fix', '--wait', '200s', ...args, '--apply', '--yes']),
    interruptedUndo: (interruption) => interrupting(interruption, ['undo', '--yes']),
  };
}

/** The exit status, and what came of each repair. */
export const outcomeOf = ({ status, repairs, stderr }) => [
  status,
  ...(repairs?.map(({ id, status, reason }) => `${id} ${status}${reason ? `: ${reason}` : ''}`) ?? [stderr]),
];

/** Each object's identity and content, for showing that it was not touched, or was restored. */
export async function contentsOf(lab, words, { withUid = true } = {}) {
  const found = await lab.get(words);
  return (found.items ?? [found]).map(({ status: _, metadata, ...rest }) => {
    const { name, uid, labels, annotations, finalizers } = metadata;
    return { ...rest, name, labels, annotations, finalizers, ...(withUid && { uid }) };
  });
}
