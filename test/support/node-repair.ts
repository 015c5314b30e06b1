// Carries out or undoes a plan on a folder that stands for a node. Run as a program, it does so to be killed.
import { join } from 'node:path';
import { execute } from '../../src/repair/run/executor.js';
import { History } from '../../src/repair/run/journal.js';
import { undo } from '../../src/repair/run/undo.js';
import { Site } from '../../src/repair/site.js';

const placeAt = (root) => [
  new Site({ root, kubeconfig: join(root, 'no-kubeconfig'), env: {} }),
  new History(join(root, 'state')),
];

/** Goes on with the run, if there is one. Gives why it halted, if it did. */
export function repairAt(root, steps) {
  const [site, history] = placeAt(root);
  return history.alone(site, async () => {
    const journal =
      history
        .ids()
        .map((id) => history.open(id))
        .find(({ run }) => run.time) ?? history.start(undefined);
    const purpose = { id: 'test/fault', key: 'test/fault', title: 'A fault' };
    const plan = { summary: { en: 'A repair', zh: '修复' }, interrupts: [], steps };
    if (!journal.run.repairs.length)
      journal.add({ type: 'plan', purpose, plan, identity: await site.identify(['node']) });
    return execute(journal.run.repairs[0], { site, journal }, async () => ({ isConfirmed: true, offers: [plan] }));
  });
}

export const undoAt = (root) => undo(...placeAt(root), { approve: async () => true });

const [verb, root, steps] = process.argv.slice(2);
if (process.env.DIE_AT) void (verb === 'undo' ? undoAt(root) : repairAt(root, JSON.parse(steps)));
