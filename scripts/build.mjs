import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { APART, executable, library, quick, whole, wholeEntry } from './bundles.mjs';
import { inAscii, packCatalogue } from './catalogue.mjs';
import { generate } from './generate.mjs';
import { pageText } from './page.mjs';
import { reportSchema } from './report-schema.mjs';

const asFunction = {
  banner: { js: `(function (require, __filename, __dirname) {${quick.banner.js}` },
  footer: { js: '})' },
};

const catalogue = await generate();
rmSync('dist', { recursive: true, force: true });
const [page, schema] = await Promise.all([
  pageText(),
  reportSchema(),
  build({ ...library, format: 'cjs', entryPoints: ['src/apps/cli/launch.ts'], outfile: 'dist/kubevet.cjs' }),
  build({ ...quick, ...asFunction, entryPoints: ['src/apps/cli/main.ts'], outfile: 'dist/quick.js' }),
  build({ ...quick, entryPoints: ['src/apps/diagnose/worker.ts'], outfile: 'dist/worker.cjs' }),
  build({ ...whole, stdin: wholeEntry(), outfile: 'dist/whole.cjs' }),
  ...Object.entries(APART).map(([entry, file]) =>
    build({ ...executable, entryPoints: [entry], outfile: `dist/${file}` }),
  ),
  build({ ...library, format: 'esm', entryPoints: ['src/index.ts'], outfile: 'dist/index.js' }),
]);
writeFileSync('dist/quick.js', inAscii(readFileSync('dist/quick.js', 'utf8')));
writeFileSync('dist/kubevet.html', page);
writeFileSync('dist/report.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
writeFileSync('dist/rules.pack', packCatalogue(catalogue));
chmodSync('dist/kubevet.cjs', 0o755);
execFileSync(process.execPath, ['scripts/code-cache.cjs', 'examples/paste.txt', 'test/fixtures/posts'], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
execFileSync(
  process.execPath,
  ['node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'],
  { stdio: 'inherit' },
);
