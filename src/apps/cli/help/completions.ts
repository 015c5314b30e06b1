import type { Argument, Command, Option } from 'commander';
import { builtInRules } from '../../../engine/built-in.js';
import { summarise } from '../../../engine/describe/explain.js';
import { InputError } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { findKubeconfig } from '../../../transport/kubernetes/kubeconfig.js';

type Candidate = [value: string, meaning: string];

export interface Completions {
  values: Candidate[];
  hasPaths: boolean;
}

const bare = (values: Iterable<string>): Candidate[] => [...values].map((value) => [value, '']);

const ids = (language: Language): Candidate[] =>
  builtInRules()
    .allRules()
    .map((rule) => [rule.id, summarise(rule, language).title]);

function contextsFor(words: readonly string[]): Candidate[] {
  try {
    const at = words.lastIndexOf('--kubeconfig');
    return bare(findKubeconfig({ kubeconfig: at < 0 ? undefined : words[at + 1] })?.contexts.keys() ?? []);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Nothing is asked of a cluster: a key press must not hang on one that is broken. */
function valuesOf(slot: Option | Argument, words: readonly string[], language: Language): Completions {
  const name = slot.name();
  const placeholder = 'flags' in slot ? (/<(.*)>/.exec(slot.flags)?.[1] ?? '') : name;
  if (/^(?:path|file|folder)$/.test(placeholder)) return { values: [], hasPaths: true };
  if (/^(?:id|id\|key|ignore)$/.test(name)) return { values: ids(language), hasPaths: false };
  if (/^(?:rancher-)?context$/.test(name)) return { values: contextsFor(words), hasPaths: false };
  return { values: bare(slot.argChoices ?? []), hasPaths: false };
}

function candidatesAfter(
  before: readonly string[],
  isFlag: boolean,
  program: Command,
  language: Language,
): Completions {
  const diagnose = program.commands.find((one) => one.name() === 'diagnose') as Command;
  const optionsOf = (command: Command): readonly Option[] => (command === program ? diagnose : command).options;
  let command = program;
  let option: Option | undefined;
  const given: string[] = [];
  for (const word of before) {
    const inner = !option && !given.length && command.commands.find((one) => one.name() === word);
    if (inner) command = inner;
    else if (!option && !word.startsWith('-')) given.push(word);
    option = option
      ? undefined
      : optionsOf(command).find((one) => one.required && [one.long, one.short].includes(word));
  }
  if (option) return valuesOf(option, before, language);
  if (isFlag) {
    const flags = optionsOf(command).map(({ long, description }): Candidate => [long as string, description]);
    return { values: [...flags, ['--help', '']], hasPaths: false };
  }
  const commands = command.commands.map((one): Candidate => [one.name(), one.description()]);
  if (command === program && given.join() === 'help') return { values: commands, hasPaths: false };
  if (commands.length) return { values: given.length ? [] : commands, hasPaths: command === program };
  const slots = command.registeredArguments;
  const slot = slots[given.length] ?? slots.find(({ variadic }) => variadic);
  return slot ? valuesOf(slot, before, language) : { values: [], hasPaths: false };
}

/** What the last word may become. The words begin after the program's name. */
export function completionsOf(typed: readonly string[], program: Command, language: Language): Completions {
  const words = typed.flatMap((word) => /^(--[^=]+)=(.*)/s.exec(word)?.slice(1) ?? word);
  const last = words.at(-1) ?? '';
  const { values, hasPaths } = candidatesAfter(words.slice(0, -1), last.startsWith('-'), program, language);
  const fitting = values.filter(([value]) => value.startsWith(last));
  return { values: fitting, hasPaths };
}
