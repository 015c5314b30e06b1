/** Field names, each with the fields to take of it, or with `true` for all. */
export interface Fields {
  [name: string]: Fields | true;
}

/** From paths such as `spec.containers.name`. */
export function fieldsAt(paths: readonly string[]): Fields {
  const root: Fields = {};
  for (const path of paths) {
    const names = path.split('.');
    let fields: Fields | true = root;
    for (const [i, name] of names.entries()) {
      if (fields === true) break;
      fields[name] = i === names.length - 1 || (fields[name] ?? {});
      fields = fields[name];
    }
  }
  return root;
}

/** A copy with only these fields. An item of a list that has none of them is left out. */
export function pick(value: object, fields: Fields): object {
  if (Array.isArray(value)) return value.map((item) => pick(item, fields)).filter((item) => Object.keys(item).length);
  const picked: Record<string, unknown> = {};
  for (const name in fields) {
    const [inner, wanted] = [(value as Record<string, object | undefined>)[name], fields[name] as Fields | true];
    if (inner !== undefined) picked[name] = wanted === true ? inner : pick(inner, wanted);
  }
  return picked;
}
