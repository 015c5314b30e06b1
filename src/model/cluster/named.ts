// Objects as a person names them, where no server says which kinds there are.
import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { kindNamed } from '../objects/kinds.js';
import { type KubeObject, qualifiedKind, subjectFor } from '../objects/object-types.js';
import type { State } from '../state.js';
import type { Focus } from '../survey.js';
import { contentOf } from './owners.js';

/** Of the kinds that were read, custom ones included. A built-in kind is known even where none of it was. */
function kindIn(word: string, state: State): string | undefined {
  const known = kindNamed(word);
  const name = (known ?? word.replace(/\..*/, '')).toLowerCase();
  const read = [...new Set([...state.everything()].map(qualifiedKind))].sort((a, b) => a.length - b.length);
  return read.find((kind) => [name, name.replace(/s$/, '')].includes(kind.toLowerCase().replace(/\..*/, ''))) ?? known;
}

/** Text often does not say in which namespace an object is. It may then be in any. */
export const objectsIn = <O extends KubeObject>(all: readonly O[], namespace: string | undefined): O[] =>
  all.filter(({ metadata }) => !namespace || !metadata.namespace || metadata.namespace === namespace);

function notRead(kind: string, name: string, namespace: string | undefined, names: string[]): InputError {
  const hint = didYouMean(name, names);
  return new InputError({
    en: `There is no ${kind} "${name}"${namespace ? ` in the namespace ${namespace}` : ''} in what was read.${hint.en}`,
    zh: `读到的内容里，${namespace ? `命名空间 ${namespace} 中` : ''}没有名为“${name}”的 ${kind}。${hint.zh}`,
  });
}

/** The objects that `KIND/NAME` means. It throws an `InputError` if there is none. */
export function objectsNamed(typed: string, namespace: string | undefined, state: State): KubeObject[] {
  const [word = '', name = '', more] = typed.split('/');
  const kind = kindIn(word, state);
  if (!kind || !name || more !== undefined)
    throw new InputError({
      en: `"${typed}" is not KIND/NAME, such as deployment/web.`,
      zh: `“${typed}”不是“类型/名称”的形式（如 deployment/web）。`,
    });
  const ofKind = objectsIn(state.all(kind), namespace);
  const found = ofKind.filter(({ metadata }) => metadata.name === name);
  if (found.length) return found;
  throw notRead(
    kind,
    name,
    namespace,
    ofKind.map(({ metadata }) => metadata.name),
  );
}

/** What `-n` and `KIND/NAME` narrow a reading of files to. */
export function focusOn(object: string | undefined, namespace: string | undefined, state: State): Focus {
  if (object !== undefined) return { objects: objectsNamed(object, namespace, state).map(subjectFor) };
  if (namespace && contentOf(namespace, state).length) return { namespace };
  const names = new Set([...state.everything()].flatMap(({ metadata }) => metadata.namespace ?? []));
  throw notRead('Namespace', `${namespace}`, undefined, [...names]);
}
