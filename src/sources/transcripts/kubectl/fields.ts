/** A line of a description, with the lines that are indented under it. */
export interface Field {
  /** '' for a line that is not `Key: value`. */
  key: string;
  value: string;
  /** The whole line, trimmed. */
  text: string;
  /** Among the lines that were parsed. */
  index: number;
  indent: number;
  children: Field[];
}

const KEYED = /^([^\s:][^:]{0,253}):(?:\s+|$)/;
const CONTAINERS = /^(?:Init |Ephemeral )?Containers$/;
const AFTER_CONTAINERS =
  /^(?:(?:Ephemeral )?Containers|Readiness Gates|Conditions|Volumes|QoS Class|Node-Selectors|Tolerations|Events)$/;
/** Deeper lines are parts of values, such as scripts. */
const DEEPEST = 10;

/** A container's last words, and the rest of a line that a terminal wrapped, begin at the margin and are no field. */
function isStray({ key }: Field, section: Field | undefined): boolean {
  return CONTAINERS.test(section?.key ?? '') ? !AFTER_CONTAINERS.test(key) : !/^[A-Z]/.test(key);
}

/** The fields of one description, by their indentation. */
export function parseFields(lines: readonly string[]): Field {
  const root: Field = { key: '', value: '', text: '', index: -1, indent: -1, children: [] };
  const open = [root];
  // The first line is often selected without the spaces before it.
  const margin = Math.max(
    ...lines
      .filter(Boolean)
      .slice(0, 2)
      .map((line) => line.search(/\S/)),
  );
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    if (!text) continue;
    const [head = '', key = ''] = KEYED.exec(text) ?? [];
    const indent = Math.max(0, line.search(/\S/) - margin);
    const field: Field = { key, value: text.slice(head.length), text, index, indent, children: [] };
    const isLoose = indent === 0 && isStray(field, open[1]);
    while (!isLoose && (open.at(-1) as Field).indent >= indent) open.pop();
    open.at(-1)?.children.push(isLoose ? { ...field, key: '', value: text } : field);
    if (!isLoose && open.length < DEEPEST) open.push(field);
  }
  return root;
}

/** The first field under `parent` with one of these keys. */
export const fieldOf = (parent: Field | undefined, ...keys: string[]): Field | undefined =>
  parent?.children.find(({ key }) => keys.includes(key));

export const valueIn = (parent: Field | undefined, ...keys: string[]): string | undefined =>
  fieldOf(parent, ...keys)?.value;

const below = ({ children }: Field): string[] => children.flatMap((child) => [child.text, ...below(child)]);

/** A value that takes several lines. Empty for `<none>`. */
export function linesIn(parent: Field | undefined, ...keys: string[]): string[] | undefined {
  const field = fieldOf(parent, ...keys);
  return field && [field.value, ...below(field)].filter((line) => line && line !== '<none>');
}

/** The `name: value` lines under a field, such as resources. */
export function pairsIn(parent: Field | undefined, key: string): Record<string, string> | undefined {
  const pairs = fieldOf(parent, key)?.children.filter((child) => child.key && child.value);
  return pairs && Object.fromEntries(pairs.map((child) => [child.key, child.value]));
}
