// The JSON Schema of `-o json`, generated from the report's type so that the two cannot differ.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';

const CACHE = 'node_modules/.cache/report-schema.json';

const digestOf = (files) =>
  files
    .reduce((hash, file) => hash.update(existsSync(file) ? readFileSync(file) : ''), createHash('sha256'))
    .digest('hex');

/** A fleet's report is any other's with these keys added, so one schema describes both. */
function withOptionalFleet(schema) {
  const isOfFleet = (key) => key === 'fleet' || key === 'cluster';
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === 'required' && Array.isArray(value) ? value.filter((name) => !isOfFleet(name)) : value,
  );
}

async function generated() {
  const { createFormatter, createParser, createProgram, DEFAULT_CONFIG, SchemaGenerator } = await import(
    'ts-json-schema-generator'
  );
  const path = 'src/model/report/fleet-report.ts';
  const config = { ...DEFAULT_CONFIG, path, topRef: false, additionalProperties: true, skipTypeCheck: true };
  const program = createProgram(config);
  const generator = new SchemaGenerator(program, createParser(program, config), createFormatter(config), config);
  const { $schema, description: _, ...shape } = withOptionalFleet(generator.createSchema('FleetReport'));
  const description = 'What kubevet prints with -o json. Later versions may add keys anywhere.';
  const sources = program.getSourceFiles().map(({ fileName }) => relative('.', fileName));
  const files = ['scripts/report-schema.mjs', ...sources.filter((file) => !file.includes('node_modules'))];
  return { files, digest: digestOf(files), schema: { $schema, title: 'kubevet report', description, ...shape } };
}

/** Generating takes longer than the rest of the build, so it is done only when a file that it read has changed. */
export async function reportSchema() {
  const known = existsSync(CACHE) && JSON.parse(readFileSync(CACHE, 'utf8'));
  if (known && known.digest === digestOf(known.files)) return known.schema;
  const fresh = await generated();
  mkdirSync(dirname(CACHE), { recursive: true });
  writeFileSync(CACHE, JSON.stringify(fresh));
  return fresh.schema;
}
