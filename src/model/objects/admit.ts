import { IDENTIFIED, OBJECT_SHAPES, WITH_CONDITIONS } from '../../shapes.generated.js';
import { conformed, isRecord } from '../shape.js';
import { type KubeObject, qualifiedKind } from './object-types.js';
import { slim } from './slim.js';

/**
 * The way by which an object from a file, a bundle or a server reaches the state: slim, and with every field of the type
 * that the rules are compiled against. Undefined if it is no such object. It may change the value.
 */
export function admit(value: unknown): KubeObject | undefined {
  const object = conformed(value, IDENTIFIED) as KubeObject | undefined;
  if (!object?.kind || !object.metadata.name) return undefined;
  const conditions: unknown = object.status?.conditions;
  // Some custom resources keep their conditions in a map.
  if (isRecord(conditions)) Object.assign(object.status as object, { conditions: Object.values(conditions) });
  const shape = OBJECT_SHAPES.get(qualifiedKind(object));
  if (shape && !conformed(object, shape)) return undefined;
  // Any other kind may mean something else by "status".
  return slim(conformed(object, WITH_CONDITIONS) ? object : { ...object, status: undefined });
}
