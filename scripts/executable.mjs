// Builds dist/kubevet-PLATFORM-ARCH: the Node that runs this script, with the whole command inside it.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { executable } from './bundles.mjs';
import { generate } from './generate.mjs';
import { pageText } from './page.mjs';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
const output = process.argv[2] ?? `dist/kubevet-${process.platform}-${process.arch}`;

if (process.platform !== 'linux' || !readFileSync(process.execPath).includes(FUSE)) {
  console.error('The executable is built on Linux, with a Node that is one file, as those from nodejs.org are.');
  process.exit(2);
}

async function bundled(entry, ...plugins) {
  const options = { ...executable, external: [], plugins: [...executable.plugins, ...plugins] };
  return (await build({ ...options, entryPoints: [entry], write: false })).outputFiles[0].text;
}

// There is no file for a thread to load, so the worker is kept as text.
const withWorker = (code) => ({
  name: 'with-worker',
  setup: (bundler) =>
    bundler.onLoad({ filter: /worker-file\.ts$/ }, () => ({
      contents: `export const workerScript = () => ({ script: ${JSON.stringify(code)}, isCode: true });`,
    })),
});

const withPage = (page) => ({
  name: 'with-page',
  setup: (bundler) =>
    bundler.onLoad({ filter: /page-file\.ts$/ }, () => ({
      // As Base64, which is one byte a character in memory, and quick to pass over at every other command's start.
      contents: `export const readPage = () => Buffer.from('${Buffer.from(page).toString('base64')}', 'base64').toString();`,
    })),
});

await generate();
const folder = mkdtempSync(join(tmpdir(), 'kubevet-executable-'));
try {
  const [main, blob, config] = ['kubevet.cjs', 'kubevet.blob', 'sea.json'].map((name) => join(folder, name));
  writeFileSync(
    main,
    await bundled(
      'src/apps/cli/main.ts',
      withWorker(await bundled('src/apps/diagnose/worker.ts')),
      withPage(await pageText()),
    ),
  );
  writeFileSync(config, JSON.stringify({ main: 'kubevet.cjs', output: blob, disableExperimentalSEAWarning: true }));
  execFileSync(process.execPath, ['--experimental-sea-config', config], { cwd: folder, stdio: 'pipe' });
  mkdirSync(dirname(output), { recursive: true });
  rmSync(output, { force: true });
  copyFileSync(process.execPath, output);
  chmodSync(output, 0o755);
  // In its own process, to keep back its harmless warnings about the names of ELF sections.
  const postject = ['node_modules/postject/dist/cli.js', output, 'NODE_SEA_BLOB', blob, '--sentinel-fuse', FUSE];
  execFileSync(process.execPath, postject, { stdio: 'pipe', encoding: 'utf8' });
  console.log(output);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
