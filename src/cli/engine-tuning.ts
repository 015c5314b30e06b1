import { setFlagsFromString } from 'node:v8';

const LONGEST_PASTE_MS = 100;
const LARGEST_PASTE = 64 << 10;
/** By now the worker threads have started, which they do more slowly once a flag differs from its default. */
const LARGE_INPUT = 48 << 20;

/** Suits V8 to the size of the input, as that becomes known. Its flags are the whole process's, so only the command does this. */
export class EngineTuning {
  private isOptimising = false;
  private isFrugal = false;

  /** A paste is over before optimised code would be ready, and the exit would wait for the compiler. */
  constructor() {
    setFlagsFromString('--no-opt');
    setTimeout(() => this.optimise(), LONGEST_PASTE_MS).unref();
  }

  noteRead(bytes: number): void {
    if (bytes > LARGEST_PASTE) this.optimise();
    if (bytes < LARGE_INPUT || this.isFrugal) return;
    this.isFrugal = true;
    // By default garbage may gather to three times what is live.
    setFlagsFromString('--heap-growing-percent=50');
  }

  private optimise(): void {
    if (!this.isOptimising) setFlagsFromString('--opt');
    this.isOptimising = true;
  }
}
