import type { PrintedEntry } from '../../model/entry.js';
import { objectOf } from './kubectl/shape.js';
import type { Command, Reader } from './output.js';

/** Those of the command, or of the one that it pipes names to. Without a kind and a name, a row is of no object. */
function pathsOf(command: Command | undefined): string[] | undefined {
  const typed = command?.program === 'kubectl' ? `${command.args.join(' ')} ${command.rest}` : '';
  const paths = /custom-columns=['"]?([^\s'"]+)/
    .exec(typed)?.[1]
    ?.split(',')
    .map((column) => column.replace(/^[^:]*:/, ''));
  return paths?.[0] === '.kind' && paths.includes('.metadata.name') ? paths : undefined;
}

/** Of each object it takes what names it, what holds its deletion, and a node's range. */
export const customColumns: Reader = {
  name: 'kubectl get -o custom-columns',
  reads: (command) => pathsOf(command) !== undefined,
  *read({ command, lines, line: first, origin: { source } }): Generator<PrintedEntry> {
    const paths = pathsOf(command) ?? [];
    const typed = `${command?.args.join(' ')} ${command?.rest}`;
    const asked = /\s(?:-n|--namespace)[ =]([a-z][a-z\d-]*)/.exec(` ${typed}`)?.[1];
    for (const [index, text] of lines.entries()) {
      // A list is printed in brackets, with spaces.
      const cells = text.match(/\[[^[\]]*\]|\S+/g) ?? [];
      const cell = (path: string): string | undefined =>
        cells[paths.indexOf(path)]?.replace(/^<none>$/, '') || undefined;
      const [kind = '', name = '', deletionTimestamp, podCIDR] = [
        '.kind',
        '.metadata.name',
        '.metadata.deletionTimestamp',
        '.spec.podCIDR',
      ].map(cell);
      if (cells.length !== paths.length || !/^[A-Z]+[a-z]\w*$/.test(kind) || !/^[a-z\d][\w.:-]*$/.test(name)) continue;
      if (deletionTimestamp && !Date.parse(deletionTimestamp)) continue;
      const finalizers = cell('.metadata.finalizers')?.slice(1, -1).split(' ');
      const metadata = { name, namespace: cell('.metadata.namespace') ?? asked, deletionTimestamp, finalizers };
      const object = { ...objectOf(kind, metadata, {}), ...(podCIDR && { spec: { podCIDR } }) };
      yield { type: 'view', view: { object, source, line: first + index, lastLine: first + index } };
    }
  },
};
