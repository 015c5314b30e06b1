import type { PrintedEntry } from '../../model/entry.js';
import { rowsOf, wordsOf } from './host/host-reader.js';
import type { Output, Reader } from './output.js';

const STATUS = '(deployed|failed|superseded|uninstalled|uninstalling|pending-(?:install|upgrade|rollback))';
const LISTED = new RegExp(
  String.raw`^([a-z0-9][a-z0-9.-]{0,52})\s+([a-z0-9-]{1,63})\s+(\d+)\s+(\d{4}-\S+ [\d:]{8})\S* ([+-]\d{4}) \S+\s+${STATUS}\s`,
);
const REVISION = new RegExp(String.raw`^(\d+)\s+\w{3} \w{3} +\d\d? [\d:]{8} \d{4}\s+${STATUS}\s`);

/** A row is the record that Helm keeps of that revision: a Secret, whose labels say all that a check reads. */
function recordOf(
  output: Output,
  index: number,
  namespace: string | undefined,
  labels: Record<string, string>,
): PrintedEntry {
  const name = `sh.helm.release.v1.${labels.name}.v${labels.version}`;
  const object = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels: { ...labels, owner: 'helm' } },
  };
  const line = output.line + index;
  return { type: 'view', view: { object, source: output.origin.source, line, lastLine: line } };
}

export const helm: Reader = {
  name: 'helm list and history',
  reads: ({ program, args }) => program === 'helm' && args.some((arg) => /^(?:ls|list|hist|history)$/.test(arg)),
  startsAt: (line) => /^NAME\s+NAMESPACE\s+REVISION\s+UPDATED\s/.test(line),
  *read(output) {
    const lines = output.lines.map((line) => line.trim());
    for (const [index, name = '', namespace, version = '', updated, zone, status = ''] of rowsOf(lines, LISTED))
      yield recordOf(output, index, namespace, {
        name,
        version,
        status,
        modifiedAt: String(Date.parse(`${updated} ${zone}`) / 1000),
      });
    const args = output.command?.args ?? [];
    const flag = args.findIndex((arg) => arg === '-n' || arg === '--namespace');
    const name = wordsOf(flag < 0 ? args : args.toSpliced(flag, 2))[1];
    // A history's times have no zone, so how long a revision has been pending is unknown.
    for (const [index, version = '', status = ''] of name ? rowsOf(lines, REVISION) : [])
      yield recordOf(output, index, flag < 0 ? undefined : args[flag + 1], { name: name as string, version, status });
  },
};
