// Runs the built command on its arguments, then saves the code that V8 compiled on the way. See src/apps/cli/launch.ts.
const { writeFileSync } = require('node:fs');

// A cache is accepted only under the flags that it was made with, and Node 22 counts one that was set and set back.
// So src/apps/cli/engine-tuning.ts sets none in this run.
require('node:v8').setFlagsFromString = () => {};
const { script, cacheFile } = require('../dist/kubevet.cjs');

process.on('exit', () => {
  writeFileSync(cacheFile, script.createCachedData());
  process.exitCode = 0;
});
