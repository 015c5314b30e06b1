// Runs the built command on its arguments, then saves the code that V8 compiled on the way. See src/cli/launch.ts.
const { writeFileSync } = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { script, cacheFile } = require('../dist/kubevet.cjs');

process.on('exit', () => {
  // The cache is accepted only under the flags that it was made with. See src/cli/engine-tuning.ts.
  setFlagsFromString('--opt');
  writeFileSync(cacheFile, script.createCachedData());
  process.exitCode = 0;
});
