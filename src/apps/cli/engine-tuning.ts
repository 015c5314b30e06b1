import { setFlagsFromString } from 'node:v8';

/** Each flag is set once this much is read, or this much time has gone into an archive that is larger than it looks. */
const STAGES = [
  { bytes: 64 << 10, milliseconds: 100, flag: '--opt' },
  // By default garbage may gather to three times what is live. Threads start more slowly once a flag is not at its
  // default, so this waits until they have.
  { bytes: 48 << 20, milliseconds: 2000, flag: '--heap-growing-percent=30' },
];

/**
 * Suits V8 to the size of the input, which the function that it returns is told as it grows. V8's flags are the whole
 * process's, so only the command does this.
 */
export function tuneEngine(): (bytesRead: number) => void {
  // A paste is over before optimised code would be ready, and the exit would wait for the compiler.
  setFlagsFromString('--no-opt');
  const waiting = new Set(STAGES);
  const enter = (stage: (typeof STAGES)[number]): void => {
    if (waiting.delete(stage)) setFlagsFromString(stage.flag);
  };
  for (const stage of STAGES) setTimeout(enter, stage.milliseconds, stage).unref();
  return (bytesRead) => {
    for (const stage of waiting) if (bytesRead > stage.bytes) enter(stage);
  };
}
