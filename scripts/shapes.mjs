// Writes src/shapes.generated.ts: the types of objects and of a bundle's entries, as the data of src/model/shape.ts.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';

const OUTPUT = 'src/shapes.generated.ts';
/** An object's metadata is checked once, apart from its kind. Who wrote which field is large, and is never read. */
const IDENTITY = ['apiVersion', 'kind', 'metadata', 'printed'];
const UNREAD = 'managedFields';

const digestOf = (files) =>
  files
    .reduce((hash, file) => hash.update(existsSync(file) ? readFileSync(file) : ''), createHash('sha256'))
    .digest('hex');

/** Turns JSON Schemas into constants, one for each distinct shape. */
class Shapes {
  names = new Map();

  constructor(definitions) {
    this.definitions = definitions;
  }

  resolved(schema) {
    if (schema.$ref) return this.resolved(this.definitions[decodeURIComponent(schema.$ref.split('/').at(-1))]);
    return schema;
  }

  nameOf(schema) {
    const code = this.codeOf(this.resolved(schema));
    if (!this.names.has(code)) this.names.set(code, `s${this.names.size}`);
    return this.names.get(code);
  }

  codeOf({ type, anyOf, properties, required = [], additionalProperties: values, items, ...schema }) {
    const all = (schemas) => `{is:'either',shapes:[${schemas.map((one) => this.nameOf(one))}]}`;
    if (anyOf) return all(anyOf);
    if ('const' in schema || schema.enum)
      return `{is:'one of',values:${JSON.stringify(schema.enum ?? [schema.const])}}`;
    if (Array.isArray(type)) return all(type.map((one) => ({ type: one })));
    if (type === 'array') return `{is:'list',of:${this.nameOf(items)}}`;
    if (type !== 'object') return `{is:'${type === 'string' ? 'text' : (type ?? 'anything')}'}`;
    if (!properties && typeof values === 'object') return `{is:'map',of:${this.nameOf(values)}}`;
    const fields = Object.entries(properties ?? {}).filter(([name]) => name !== UNREAD);
    return `record({${fields.map(([name, one]) => `${JSON.stringify(name)}:${this.nameOf(one)}`)}},${JSON.stringify(required)})`;
  }

  /** A record with only the fields that pass. */
  partOf(schema, isWanted) {
    const { properties, required = [] } = this.resolved(schema);
    const wanted = Object.entries(properties).filter(([name]) => isWanted(name));
    return this.nameOf({ type: 'object', properties: Object.fromEntries(wanted), required: required.filter(isWanted) });
  }
}

async function generated() {
  const { createFormatter, createParser, createProgram, DEFAULT_CONFIG, SchemaGenerator } = await import(
    'ts-json-schema-generator'
  );
  const config = { ...DEFAULT_CONFIG, path: 'src/model/entry.ts', jsDoc: 'none', expose: 'none', skipTypeCheck: true };
  const program = createProgram(config);
  const generator = new SchemaGenerator(program, createParser(program, config), createFormatter(config), config);
  const schemas = ['Types', 'KubeObject', 'LiveEntry'].map((name) => generator.createSchema(name));
  const shapes = new Shapes(Object.assign({}, ...schemas.map(({ definitions }) => definitions)));
  const [types, object, entry] = schemas.map((schema) => shapes.resolved(schema));
  const isBody = (name) => !IDENTITY.includes(name);
  const kinds = Object.entries(types.properties).map(([kind, type]) => `['${kind}',${shapes.partOf(type, isBody)}]`);
  const entries = entry.anyOf.map(
    (one) => `['${one.properties.type.const}',${shapes.partOf(one, (name) => name !== 'object')}]`,
  );
  const exported = `export const IDENTIFIED: Shape = ${shapes.partOf(object, (name) => !isBody(name))};
export const WITH_CONDITIONS: Shape = ${shapes.partOf(object, isBody)};
export const OBJECT_SHAPES: Map<string, Shape> = new Map([${kinds}]);
/** An entry's object is left to \`admit\`. */
export const ENTRY_SHAPES: Map<string, Shape> = new Map([${entries}]);`;
  const sources = program.getSourceFiles().map(({ fileName }) => relative('.', fileName));
  const files = ['scripts/shapes.mjs', 'package-lock.json', ...sources.filter((file) => file.startsWith('src'))];
  return `// ${JSON.stringify({ digest: digestOf(files), files })}
// Written by scripts/shapes.mjs.
import type { Shape } from './model/shape.js';

const record = (fields: Record<string, Shape>, required: string[]): Shape =>
  ({ is: 'record', fields: new Map(Object.entries(fields)), required });
${[...shapes.names].map(([code, name]) => `const ${name}: Shape = ${code};`).join('\n')}
${exported}
`;
}

/** Generating takes seconds, so it is done only when a file that it read has changed. */
export async function writeShapes() {
  const known = existsSync(OUTPUT) && JSON.parse(readFileSync(OUTPUT, 'utf8').split('\n')[0].slice(2));
  if (!known || known.digest !== digestOf(known.files)) writeFileSync(OUTPUT, await generated());
}
