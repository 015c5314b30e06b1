import type { Reason } from '../../text/input-error.js';
import {
  changedSinceRepair,
  isSame,
  labelOf,
  patchRequest,
  readNamed,
  readObject,
  readUnchanged,
  type Seen,
  type WholeObject,
  writeOver,
} from '../objects.js';
import { Changed } from '../run/halt.js';
import type { Attempt, StepBase, StepKind } from './kind.js';

/** A field and its whole value; none removes it. Its parent must exist. */
export interface Field {
  path: string[];
  value?: unknown;
}

export interface PatchObject extends StepBase {
  kind: 'patch-object';
  object: Seen;
  fields: Field[];
  text: Reason;
  /** With secrets left out. */
  diff: string;
}

const valueAt = (object: unknown, path: readonly string[]): unknown =>
  path.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], object);

const fieldsIn = (object: WholeObject, fields: readonly Field[]): Field[] =>
  fields.map(({ path }) => ({ path, value: valueAt(object, path) }));

const has = (object: WholeObject | undefined, fields: readonly Field[]): boolean =>
  object !== undefined && isSame(fieldsIn(object, fields), fields);

const operationsFor = (object: WholeObject, fields: readonly Field[]): object[] =>
  fields.flatMap(({ path: keys, value }): object | [] => {
    const path = keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    if (value !== undefined) return { op: 'add', path, value };
    return valueAt(object, keys) === undefined ? [] : { op: 'remove', path };
  });

/** Admission may have altered what we sent, so what the server answered counts first. */
const isOurs = (found: WholeObject | undefined, { fields }: PatchObject, { result }: Attempt<WholeObject, Field[]>) =>
  has(found, result ?? fields);

export const patchObject: StepKind<PatchObject, WholeObject, Field[]> = {
  name: 'patch-object',
  scope: 'cluster',
  mustLast: true,
  describe: ({ text, diff }) => ({ text, diff }),
  isDone: async ({ object, fields }, { site }) => has(await readObject(object, site), fields),
  backUp: ({ object }, { site }) => readUnchanged(object, site),
  async apply({ object, fields }, { site }) {
    const requestFor = (found: WholeObject) => patchRequest(object, found, operationsFor(found, fields));
    return fieldsIn(await writeOver(() => readUnchanged(object, site), requestFor, site), fields);
  },
  undoing({ object, fields }) {
    const [label, field] = [labelOf(object), fields[0]?.path.join('.')];
    // By name, since undoing a later step may have created the object again.
    return {
      how: 'restore',
      text: { en: `Put back ${field} of ${label}`, zh: `恢复 ${label} 的 ${field}` },
      targets: [label],
      async whatIsThere(step, attempt) {
        const found = await readNamed(object, attempt.site);
        if (has(found, fieldsIn(attempt.backup, fields))) return 'original';
        return isOurs(found, step, attempt) ? 'ours' : changedSinceRepair(label);
      },
      async restore(step, attempt) {
        const read = async (): Promise<WholeObject> => {
          const found = await readNamed(object, attempt.site);
          if (found && isOurs(found, step, attempt)) return found;
          throw new Changed(changedSinceRepair(label));
        };
        const original = fieldsIn(attempt.backup, fields);
        await writeOver(read, (found) => patchRequest(object, found, operationsFor(found, original)), attempt.site);
      },
    };
  },
};
