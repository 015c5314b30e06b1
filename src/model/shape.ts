/** A type as data. scripts/shapes.mjs makes these of the TypeScript types, so that the two cannot differ. */
export type Shape =
  | { is: 'text' | 'number' | 'boolean' | 'anything' }
  | { is: 'one of'; values: readonly unknown[] }
  | { is: 'list' | 'map'; of: Shape }
  | { is: 'either'; shapes: readonly Shape[] }
  | { is: 'record'; fields: ReadonlyMap<string, Shape>; required: readonly string[] };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Whether the value is exactly of the type. Fields that the type does not have are not looked at. */
export function fits(value: unknown, shape: Shape): boolean {
  switch (shape.is) {
    case 'anything':
      return true;
    case 'text':
      return typeof value === 'string';
    case 'number':
      // JSON writes a number that is not finite as null.
      return typeof value === 'number' || value === null;
    case 'boolean':
      return typeof value === 'boolean';
    case 'one of':
      return shape.values.includes(value);
    case 'either':
      return shape.shapes.some((one) => fits(value, one));
    case 'list':
      return Array.isArray(value) && value.every((item) => fits(item, shape.of));
    case 'map':
      return isRecord(value) && Object.values(value).every((item) => fits(item, shape.of));
    case 'record':
      return (
        isRecord(value) &&
        [...shape.fields].every(([name, field]) =>
          value[name] === undefined ? !shape.required.includes(name) : fits(value[name], field),
        )
      );
  }
}

/** What Go reads for a field that is left out. A number or a flag stays unknown, and breaks nothing by that. */
function zeroOf(shape: Shape | undefined): unknown {
  if (shape?.is === 'record' || shape?.is === 'map') return conformed({}, shape);
  return shape?.is === 'list' ? [] : shape?.is === 'text' ? '' : undefined;
}

function conformFields(record: Record<string, unknown>, shape: Shape): boolean {
  const fields = shape.is === 'record' ? shape.fields : undefined;
  for (const name in record) {
    const value = record[name];
    const field = shape.is === 'map' ? shape.of : fields?.get(name);
    if (!field || value === undefined || (field.is === 'text' && typeof value === 'string')) continue;
    const result = conformed(value, field);
    if (result === undefined && value !== null) return false;
    if (result === undefined && !fields) delete record[name];
    else if (result !== value) record[name] = result;
  }
  if (shape.is === 'record')
    for (const name of shape.required) {
      const zero = record[name] === undefined ? zeroOf(fields?.get(name)) : undefined;
      if (zero !== undefined) record[name] = zero;
    }
  return true;
}

/**
 * Makes the value fit, in place, as leniently as a hand-written manifest calls for: `null` is a field left out, `cpu: 1`
 * is text, and a required field may be missing. Undefined if it cannot be made to fit.
 */
export function conformed(value: unknown, shape: Shape): unknown {
  if (value === null || value === undefined) return undefined;
  switch (shape.is) {
    case 'record':
    case 'map':
      return isRecord(value) && conformFields(value, shape) ? value : undefined;
    case 'list':
      if (!Array.isArray(value)) return undefined;
      for (let i = 0; i < value.length; i++) {
        const item = conformed(value[i], shape.of);
        if (item === undefined) return undefined;
        value[i] = item;
      }
      return value;
    case 'text':
      return typeof value === 'object' ? undefined : String(value);
    case 'number':
      if (typeof value === 'string' && /^-?\d{1,15}$/.test(value)) return Number(value);
  }
  return fits(value, shape) ? value : undefined;
}
