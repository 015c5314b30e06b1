/** Threads start more slowly once a flag of V8 is not at its default, so this waits until they have. */
const AFTER = { bytes: 48 << 20, milliseconds: 2000 };

/**
 * By default garbage may gather to three times what is live. This has V8 collect it sooner once the input, whose size
 * the returned function is told, proves large. V8's flags are the whole process's, so only the command does this.
 */
export function limitHeapWhenLarge(): (bytesRead: number) => void {
  const began = Date.now();
  let isLimited = false;
  return (bytesRead) => {
    // An archive may be larger than it looks.
    if (isLimited || (bytesRead <= AFTER.bytes && Date.now() - began < AFTER.milliseconds)) return;
    isLimited = true;
    import('node:v8').then((v8) => v8.setFlagsFromString('--heap-growing-percent=30'));
  };
}
