// Runs `fix` on a folder that stands for a node, or on a stand-in cluster, in a process that can be interrupted.
import { applyFix } from '../../src/repair/run/fix.js';
import { History } from '../../src/repair/run/journal.js';
import { Site } from '../../src/repair/site.js';

const { place, state, target } = JSON.parse(process.argv[2]);
applyFix(new Site(place), new History(state), { approve: async () => true }, { wait: 0, target }).then(
  ({ report, status }) => process.stdout.write(JSON.stringify(report), () => process.exit(status)),
  (error) => process.stderr.write(error.message, () => process.exit(2)),
);
