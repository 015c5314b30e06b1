import { kubectlDescribe } from './kubectl/describe.js';
import { kubectlGet } from './kubectl/get.js';
import type { Reader } from './output.js';

/** The first that claims a command or a line gets the output. A new reader also needs its mark in `marks.ts`. */
export const READERS: readonly Reader[] = [kubectlDescribe, kubectlGet];
