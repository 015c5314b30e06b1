import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { builtInRules } from '../../../engine/built-in.js';
import type { Recogniser } from '../../../rules/rule.js';
import { textOf } from '../../../sources/bytes/encoding.js';
import { reasonFor } from '../../../text/failure.js';
import { InputError, type Reason } from '../../../text/input-error.js';

const LARGEST_FILE = 1 << 20;

const unusable = (path: string, { en, zh }: Reason): InputError =>
  new InputError({ en: `Cannot read the rules in ${path}: ${en}.`, zh: `无法读取规则 ${path}：${zh}。` });

function readRuleFiles(path: string): [file: string, bytes: Buffer][] {
  try {
    const names = statSync(path).isDirectory() ? readdirSync(path).filter((name) => /\.ya?ml$/.test(name)) : undefined;
    if (names?.length === 0) throw new InputError({ en: 'the folder has no .yaml file', zh: '目录里没有 .yaml 文件' });
    return (names?.sort().map((name) => join(path, name)) ?? [path]).map((file) => {
      if (statSync(file).size > LARGEST_FILE)
        throw new InputError({ en: 'a file is over 1 MiB. Split it', zh: '文件超过 1 MiB，请拆分' });
      return [file, readFileSync(file)];
    });
  } catch (error) {
    throw unusable(path, reasonFor(error));
  }
}

/** The rules that `--rules` names. A file may link to the rules of those before it. */
export async function loadOwnRules(paths: readonly string[] = []): Promise<Recogniser[]> {
  if (!paths.length) return [];
  const { parseRuleFile } = await import('../../../rules/parse-rules.js');
  const rules: Recogniser[] = [];
  for (const [file, bytes] of paths.flatMap(readRuleFiles)) {
    rules.push(...parseRuleFile(await textOf(bytes), file, [...builtInRules().ids, ...rules.map(({ id }) => id)]));
  }
  return rules;
}
