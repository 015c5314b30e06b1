// Objects as a person names them, where no server says which kinds there are.
import { InputError } from '../../text/input-error.js';
import { didYouMean } from '../../text/nearest.js';
import { KINDS } from '../objects/kind-table.js';
import { type KubeObject, qualifiedKind, subjectFor } from '../objects/object-types.js';
import type { State } from '../state.js';
import type { Focus } from '../survey.js';
import { contentOf } from './owners.js';

const SHORT_NAMES: Record<string, string> = {
  cj: 'cronjob',
  cm: 'configmap',
  deploy: 'deployment',
  ds: 'daemonset',
  hpa: 'horizontalpodautoscaler',
  ing: 'ingress',
  netpol: 'networkpolicy',
  no: 'node',
  ns: 'namespace',
  pdb: 'poddisruptionbudget',
  po: 'pod',
  pv: 'persistentvolume',
  pvc: 'persistentvolumeclaim',
  quota: 'resourcequota',
  rs: 'replicaset',
  sc: 'storageclass',
  sts: 'statefulset',
  svc: 'service',
};

/** The kind that kubectl means by `po`, `Pod` or `deployments.apps`. */
export function kindNamed(word: string, kinds: readonly string[] = Object.keys(KINDS)): string | undefined {
  const [name = ''] = word.toLowerCase().split('.');
  const singulars = [
    name,
    SHORT_NAMES[name],
    name.replace(/s$/, ''),
    name.replace(/es$/, ''),
    name.replace(/ies$/, 'y'),
  ];
  return kinds.find((kind) => singulars.includes(kind.toLowerCase().split('.')[0]));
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
  const kind = kindNamed(word) ?? kindNamed(word, [...new Set([...state.everything()].map(qualifiedKind))]);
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
