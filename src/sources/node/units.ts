import { posix } from 'node:path';
import { present } from '../../model/lookup.js';
import type { NodeFile, NodeFiles } from './node-files.js';

/** A word of a command, and where it is written. */
export interface Word {
  word: string;
  file: string;
  line: number;
}

/** A service of systemd or OpenRC, as its files define it. */
export interface Unit {
  name: string;
  command: Word[];
  environment: Map<string, Word>;
  isEnabled: boolean;
}

/** In systemd's order: the first folder that has a file of a name decides. */
const FOLDERS = ['/etc', '/run', '/usr/local/lib', '/usr/lib', '/lib'].map((top) => `${top}/systemd/system`);
const WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/g;

const unquoted = (word: string): string =>
  word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/g, (_, double, single, escaped) => {
    return double?.replace(/\\(.)/g, '$1') ?? single ?? escaped;
  });

const wordsIn = (text: string, file: string, line: number): Word[] =>
  (text.match(WORD) ?? []).map((word) => ({ word: unquoted(word), file, line }));

function assign(environment: Unit['environment'], words: readonly Word[]): void {
  for (const one of words) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(one.word) ?? [];
    if (name) environment.set(name, { ...one, word: value });
  }
}

function readVariables(environment: Unit['environment'], files: NodeFiles, file: string): void {
  for (const [i, text] of (files.text(file) ?? '').split('\n').entries()) {
    const [, name, value = ''] = /^\s*(?:export\s+)?(\w+)\s*=\s*(.*)/.exec(text) ?? [];
    if (name) environment.set(name, { word: unquoted(value.trim()), file, line: i + 1 });
  }
}

/** Each `Key=words`. A line that ends in a backslash goes on in the next. */
function directivesIn({ path, text }: NodeFile): { key: string; words: Word[] }[] {
  const directives: { key: string; words: Word[] }[] = [];
  let goesOn = false;
  for (const [i, line] of text.split(/\r?\n/).entries()) {
    if (/^\s*[#;]/.test(line)) continue;
    const [, key, rest = '']: (string | undefined)[] = goesOn
      ? ['', undefined, line]
      : (/^\s*(\w+)\s*=(.*)/.exec(line) ?? []);
    if (key) directives.push({ key, words: [] });
    directives.at(-1)?.words.push(...wordsIn(rest.replace(/\\$/, ''), path, i + 1));
    goesOn = rest.endsWith('\\');
  }
  return directives;
}

function expanded(command: readonly Word[], environment: Unit['environment']): Word[] {
  return command.flatMap((one) => {
    const whole = /^\$(\w+)$/.exec(one.word)?.[1];
    if (!whole)
      return { ...one, word: one.word.replace(/\$\{(\w+)\}/g, (_, name) => environment.get(name)?.word ?? '') };
    const value = environment.get(whole);
    return value ? wordsIn(value.word, value.file, value.line) : [];
  });
}

function systemdUnit(files: NodeFiles, name: string): Unit | undefined {
  const main = FOLDERS.map((folder) => `${folder}/${name}.service`).find((path) => files.has(path));
  if (!main) return undefined;
  const dropIns = FOLDERS.toReversed().flatMap((folder) => files.paths(`${folder}/${name}.service.d`, /\.conf$/));
  const byName = [...new Map(dropIns.map((path) => [posix.basename(path), path]))].sort(([a], [b]) => (a < b ? -1 : 1));
  const paths = [main, ...byName.map(([, path]) => path)];
  const directives = paths.flatMap((path) => present(files.read(path)) ?? []).flatMap(directivesIn);
  // An empty value clears all that came before it.
  const valuesOf = (wanted: string): Word[] => {
    const values = directives.filter(({ key }) => key === wanted).map(({ words }) => words);
    return values.slice(values.findLastIndex((words) => !words.length) + 1).flat();
  };
  const environment: Unit['environment'] = new Map();
  assign(environment, valuesOf('Environment'));
  for (const { word } of valuesOf('EnvironmentFile'))
    readVariables(
      environment,
      files,
      word.replace(/^-/, '').replaceAll('%N', name).replaceAll('%n', `${name}.service`),
    );
  const isEnabled = files.link(`/etc/systemd/system/multi-user.target.wants/${name}.service`) !== undefined;
  return { name, command: expanded(valuesOf('ExecStart'), environment), environment, isEnabled };
}

function openrcUnit(files: NodeFiles, name: string): Unit | undefined {
  const script = present(files.read(`/etc/init.d/${name}`));
  if (!script) return undefined;
  const { path, text } = script;
  const environment: Unit['environment'] = new Map();
  const sourced = [...text.matchAll(/(?:^|\s)(?:source|sourcex|\.) +"?(\/[^\s;"]+)/g)].map(([, file = '']) => file);
  for (const file of [`/etc/conf.d/${name}`, ...sourced]) readVariables(environment, files, file);
  const wordsOf = (variable: string): Word[] => {
    const found = new RegExp(`^${variable}=(?:"((?:[^"\\\\]|\\\\[^])*)"|(\\S+))`, 'm').exec(text);
    const first = text.slice(0, found?.index).split('\n').length;
    const lines = (found?.[1] ?? found?.[2] ?? '').split('\n');
    return lines.flatMap((line, i) => wordsIn(line.replace(/\\$/, ''), path, first + i));
  };
  // The script hands these to a shell, which splits them after it has put the variables in.
  const words = [...wordsOf('command'), ...wordsOf('command_args')]
    .filter(({ word }) => !/^\d?>/.test(word))
    .map((one) => ({ ...one, word: one.word.replace(/^\$\{(\w+)\}$/, '$$$1') }));
  const isEnabled = files.link(`/etc/runlevels/default/${name}`) !== undefined;
  return { name, command: expanded(words, environment), environment, isEnabled };
}

export const readUnit = (files: NodeFiles, name: string): Unit | undefined =>
  systemdUnit(files, name) ?? openrcUnit(files, name);

/** The names of the services that begin with this word. */
export function unitNames(files: NodeFiles, start: string): string[] {
  const quiet = files.quietly();
  const paths = [
    ...FOLDERS.flatMap((folder) => quiet.paths(folder, new RegExp(`^${start}(?:-.+)?\\.service$`))),
    ...quiet.paths('/etc/init.d', new RegExp(`^${start}(?:-.+)?$`)),
  ];
  return [...new Set(paths.map((path) => posix.basename(path, '.service')))].sort();
}
