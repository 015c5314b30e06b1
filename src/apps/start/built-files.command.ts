import { readFileSync } from 'node:fs';

// The command is CommonJS, which knows its folder without loading Node's URL parser.

export const readBuilt = (name: string): Buffer => readFileSync(`${__dirname}/${name}`);

export const workerScript = (): { script: string; isCode: boolean } => ({
  script: `${__dirname}/worker.cjs`,
  isCode: false,
});
