import { parentPort, workerData } from 'node:worker_threads';
import { builtInRules } from '../../engine/built-in.js';
import type { Task } from '../../engine/scan/select.js';
import { Share } from '../../engine/scan/share.js';
import type { TaskReply } from '../../engine/scan/text-intake.js';
import type { WorkerSetup } from './worker-pool.js';

const { added } = workerData as WorkerSetup;
const share = new Share({ rules: builtInRules(added) });

parentPort?.on('message', (task: Task) => {
  const reply: TaskReply = { task, outcome: share.take(task) };
  parentPort?.postMessage(reply, [task.block.bytes.buffer]);
});
