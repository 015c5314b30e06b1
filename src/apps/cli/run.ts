import { COMMAND_NAMES, isPlugin } from './commands/names.js';
import { reasonToShow } from './errors.js';
import { runDiagnose } from './run-diagnose.js';
import { complain, languageOf } from './terminal/console.js';

const isPath = (arg: string): boolean => (arg === '-' || !arg.startsWith('-')) && !COMMAND_NAMES.includes(arg);

/** Runs a command line and returns its exit status. It never throws. */
export async function run(args: readonly string[]): Promise<number> {
  const lang = languageOf(args);
  const asksJson = args.at(-2) === '-o' && args.at(-1) === 'json';
  const paths = asksJson ? args.slice(0, -2) : args;
  try {
    // Loading and declaring the commands would take a tenth of a paste's time, and the usual line needs none of it.
    if (!isPlugin() && paths.every(isPath))
      return await runDiagnose(paths, { lang, output: asksJson ? 'json' : 'text' });
    return await (await import('./program.js')).runProgram(args, lang);
  } catch (error) {
    complain(reasonToShow(error)[lang]);
    return 2;
  }
}
