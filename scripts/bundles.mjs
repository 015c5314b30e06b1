// How esbuild bundles the command. A paste is answered by the quick bundle, which holds only what a paste needs;
// every other command, and all that is done with objects and certificates, come from the whole one.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { rulesDir } from './catalogue.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

export const withoutExamples = {
  name: 'without-examples',
  setup: (bundler) =>
    bundler.onLoad({ filter: /rules[\\/][^\\/]+[\\/][^\\/]+\.ts$/ }, ({ path }) =>
      path.startsWith(rulesDir)
        ? { contents: readFileSync(path, 'utf8').split('\nexport const examples')[0], loader: 'ts' }
        : undefined,
    ),
};

// What two libraries do as they load, and we have no use for, would slow every start: Commander loads child_process
// for external subcommands, and picocolors sets up process.stdout to see whether it is a terminal.
const withoutIdleWork = {
  name: 'without-idle-work',
  setup: (bundler) =>
    bundler.onLoad({ filter: /commander[\\/]lib[\\/]command\.js$|picocolors\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        .replace("require('node:child_process')", 'undefined')
        .replace("require('node:process')", 'globalThis.process')
        .replace('(p.stdout || {}).isTTY', 'false'),
    })),
};

const COMMAND = /-commands?\.[jt]s$/;

const quickOnly = {
  name: 'quick-only',
  setup(bundler) {
    bundler.onResolve({ filter: /catalogue\.generated\.js$/ }, () => ({
      path: resolve('src/apps/cli/packed-catalogue.ts'),
    }));
    bundler.onLoad({ filter: /weigh-state\.ts$/ }, () => ({
      contents: `export const weighState = (...args) => require(__dirname + '/whole.cjs').weighState(...args);`,
    }));
    bundler.onResolve({ filter: COMMAND }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path, namespace: 'whole' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'whole' }, ({ path }) => ({
      contents: `module.exports = require(__dirname + '/whole.cjs').commands[${JSON.stringify(path)}]();`,
    }));
  },
};

export const library = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies),
  plugins: [withoutExamples, withoutIdleWork],
  logLevel: 'warning',
};

// CommonJS starts sooner than a module, and its `require` loads a library only in the command that uses it.
export const executable = {
  ...library,
  format: 'cjs',
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'importMeta.url' },
  banner: {
    js: "'use strict';const importMeta={get url(){return require('node:url').pathToFileURL(__filename).href}};",
  },
};

/** Large libraries that one command or flag needs. Each is a file of its own, which nothing else has to parse. */
export const APART = { 'src/apps/cli/rich-formats.ts': 'formats.cjs', 'src/apps/mcp/stdio-server.ts': 'mcp.cjs' };

const keptApart = {
  name: 'kept-apart',
  setup(bundler) {
    for (const [source, file] of Object.entries(APART))
      bundler.onResolve({ filter: new RegExp(`/${basename(source, '.ts')}\\.js$`) }, () => ({
        path: `./${file}`,
        external: true,
      }));
  },
};

export const whole = { ...executable, plugins: [...executable.plugins, keptApart] };
export const quick = { ...whole, minifyIdentifiers: true, plugins: [...whole.plugins, quickOnly] };

export function wholeEntry() {
  const paths = readdirSync('src/apps/cli')
    .filter((file) => COMMAND.test(file))
    .map((file) => JSON.stringify(`./${file.replace(/ts$/, 'js')}`));
  const contents = `export { catalogue } from '../../rules/catalogue.generated.js';
    export { weighState } from '../../engine/inspect/weigh-state.js';
    export const commands = { ${paths.map((path) => `${path}: () => require(${path})`)} };`;
  return { contents, resolveDir: 'src/apps/cli' };
}
