import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import type { Setting } from '../../model/host/host.js';
import type { Lookup } from '../../model/lookup.js';
import type { NodeFile, NodeFiles } from './node-files.js';

/** By name. Where several things set one name, the later replaces the earlier. */
export type Settings<T = unknown> = Map<string, Setting<T>>;
export type Flags = Settings<string>;

export const byDefault = <T>(value: T): Setting<T> => ({ value, from: 'default' });

/** Reads `--name=value`, `--name value` and a bare `--name`, in order. */
export function flagList(words: readonly string[], place: { file?: string; line?: number } = {}) {
  return words.flatMap((word, i): [string, Setting<string>][] => {
    const [, name, given] = /^--?([a-z][\w.-]*)(?:=(.*))?$/is.exec(word) ?? [];
    const next = words[i + 1];
    const value = given ?? (next === undefined || next.startsWith('-') ? 'true' : next);
    return name ? [[name.replaceAll('_', '-'), { value, from: 'flag', flag: `--${name}`, ...place }]] : [];
  });
}

/** The flags in a unit file or an environment file, whose commands may go on over several lines. */
export function flagsInFile({ path, text }: NodeFile): [string, Setting<string>][] {
  const words = text.split('\n').flatMap((line, i) => {
    const bare = /^\s*[#;]/.test(line) ? '' : line.replace(/["'\\]/g, '').replace(/\b[A-Z_]+=(?=-)/g, ' ');
    return (bare.match(/\S+/g) ?? []).map((word) => ({ word, line: i + 1 }));
  });
  return words.flatMap(({ word, line }, i) =>
    word.startsWith('--') ? flagList([word, words[i + 1]?.word ?? '-'], { file: path, line }).slice(0, 1) : [],
  );
}

export interface YamlFile extends NodeFile {
  /** Its top-level keys. */
  settings: Settings;
}

export function readYaml(files: NodeFiles, path: string): Lookup<YamlFile> {
  const file = files.read(path);
  if (typeof file === 'string') return file;
  const lineCounter = new LineCounter();
  const document = parseDocument(file.text, { lineCounter, uniqueKeys: false, logLevel: 'silent' });
  // The parser's message quotes the text, which may be a token.
  const refuse = (line = 1): 'unknown' =>
    files.skip(path, { en: `it is not valid YAML (line ${line})`, zh: `不是有效的 YAML（第 ${line} 行）` });
  if (document.errors.length) return refuse(document.errors[0]?.linePos?.[0].line);
  const settings: Settings = new Map();
  try {
    const values = document.toJS() as Record<string, unknown>;
    for (const { key } of isMap(document.contents) ? document.contents.items : []) {
      if (!isScalar(key)) continue;
      const [name, { line }] = [String(key.value), lineCounter.linePos(key.range?.[0] ?? 0)];
      settings.set(name, { value: values[name], from: 'file', file: path, line });
    }
  } catch {
    return refuse();
  }
  return { ...file, settings };
}

/** The value at a path in parsed JSON, YAML or TOML, whatever shape that has. */
export function valueAt(root: unknown, ...path: (string | number)[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    root,
  );
}

export const asText = (value: unknown): string | undefined => (typeof value === 'string' && value) || undefined;
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);
export const isOn = (value: unknown): boolean => /^(?:true|t|1)$/i.test(String(value));

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
