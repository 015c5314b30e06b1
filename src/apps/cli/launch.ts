#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// Compiling takes longer than diagnosing a paste, so the build saves V8's compiled code for the Node that ran it.
// Under any other Node the bundle is compiled as usual.
export const cacheFile = `${__dirname}/quick-${process.versions.node}-${process.platform}-${process.arch}.cache`;

function compiledCode(): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
  } catch {
    return undefined;
  }
}

const filename = `${__dirname}/quick.js`;
export const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: compiledCode() });
script.runInThisContext()(require, __filename, __dirname);
