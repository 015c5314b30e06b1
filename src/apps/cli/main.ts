import { run } from './run.js';

run(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
  // All output is written by now, except to a Windows terminal, and Node's own clean-up would only take time.
  if (process.platform !== 'win32') process.exit();
});
