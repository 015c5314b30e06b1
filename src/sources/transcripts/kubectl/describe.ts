import type { PrintedEntry } from '../../../model/entry.js';
import type { KubeObject } from '../../../model/objects/object-types.js';
import { isProse } from '../../../model/records/prose.js';
import type { Output, Reader } from '../output.js';
import * as cluster from './describe-cluster.js';
import * as network from './describe-network.js';
import * as workloads from './describe-workloads.js';
import { describedEvents } from './events.js';
import { type Field, fieldOf, linesIn, parseFields, valueIn } from './fields.js';
import { type Request, requestOf } from './request.js';
import { type AnyPart, objectOf } from './shape.js';
import { ageOf, labelsOf, listOf, NAME, timeOf } from './values.js';

type Form = [kind: string, ownField: RegExp, read: (description: Field) => AnyPart | AnyPart[]];

/** A description does not name its kind. It is of the first of these whose field it has. */
const FORMS: Form[] = [
  ['Pod', /^(?:Node|Containers):/, workloads.describedPod],
  ['Node', /^(?:Roles|Taints|Unschedulable):/, cluster.describedNode],
  ['Deployment', /^Replicas:\s+\d+ desired \| \d+ updated/, workloads.describedDeployment],
  ['StatefulSet', /^Replicas:\s+\d+ desired \| \d+ total/, workloads.describedStatefulSet],
  ['ReplicaSet', /^Replicas:\s+\d+ current/, workloads.describedReplicaSet],
  ['DaemonSet', /^Desired Number of Nodes Scheduled:/, workloads.describedDaemonSet],
  ['CronJob', /^Concurrency Policy:/, workloads.describedCronJob],
  ['Job', /^Pods Statuses:/, workloads.describedJob],
  ['HorizontalPodAutoscaler', /^Max replicas:/, workloads.describedAutoscaler],
  ['Service', /^(?:TargetPort|Session Affinity):/, network.describedService],
  ['Endpoints', /^Subsets:/, network.describedEndpoints],
  ['EndpointSlice', /^AddressType:/, network.describedSlice],
  ['Ingress', /^Default backend:/, network.describedIngress],
  ['NetworkPolicy', /^Created on:/, network.describedPolicy],
  ['PersistentVolume', /^Claim:/, cluster.describedVolume],
  ['PersistentVolumeClaim', /^Volume:/, cluster.describedClaim],
  ['StorageClass', /^IsDefaultClass:/, cluster.describedClass],
  ['Namespace', /^Status:\s+(?:Active|Terminating)$/, cluster.describedNamespace],
  ['ResourceQuota', /^Resource\s+Used\s+Hard$/, cluster.describedQuota],
];

const FIRST_LINE = /^Name:\s+\S+$/;
const SECOND_LINE = /^(?:Namespace|Roles?|Labels|Selector|IsDefaultClass):/;
const startsAt = (line: string, next: string): boolean => FIRST_LINE.test(line) && SECOND_LINE.test(next);

/** The first line of an annotation's value, if kubectl has not cut it short. */
function annotationsIn(description: Field): Record<string, string> | undefined {
  const pairs = linesIn(description, 'Annotations')?.flatMap((line) => {
    const [, key, value = ''] = /^([\w./-]+)(?:: |=)(.*)$/.exec(line) ?? [];
    return key && !value.endsWith('...') ? [[key, value]] : [];
  });
  return pairs && Object.fromEntries(pairs);
}

function metadataIn(description: Field): Partial<KubeObject['metadata']> {
  const [kind, name] = valueIn(description, 'Controlled By')?.split('/') ?? [];
  return {
    // Only the next field shows that the list was not cut.
    labels:
      description.children.at(-1)?.key === 'Labels' ? undefined : labelsOf(linesIn(description, 'Labels')?.join()),
    annotations: annotationsIn(description),
    creationTimestamp: timeOf(valueIn(description, 'CreationTimestamp')),
    finalizers: listOf(/^\[(.*)\]$/.exec(valueIn(description, 'Finalizers') ?? '')?.[1]),
    ownerReferences: kind && name ? [{ apiVersion: '', kind, name, uid: '', controller: true }] : undefined,
  };
}

function formOf({ children }: Field, request: Request | undefined): Form | undefined {
  // A custom resource shows its kind, and may have any field.
  if (children.some(({ key }) => key === 'API Version')) return undefined;
  const texts = children.flatMap((field) => [
    field.text,
    ...field.children.flatMap(({ key, text }) => (key ? [] : text)),
  ]);
  const form = FORMS.find(([, ownField]) => texts.some((text) => ownField.test(text)));
  // A ReplicationController is described as a ReplicaSet is.
  return form?.[0] === 'ReplicaSet' && request?.kinds.includes(undefined) ? undefined : form;
}

/** With `Events:`, the fields end. Before it, a person's words end the description. */
function endOfFields(lines: readonly string[]): number {
  const end = lines.findIndex(
    (line) => /^\s{0,8}Events:/.test(line) || (/^[^\s:]*(?: |$)/.test(line) && line[0] !== ' ' && isProse(line)),
  );
  return end < 0 ? lines.length : end;
}

function* entriesOf(lines: readonly string[], line: number, { origin, command }: Output): Generator<PrintedEntry> {
  const end = endOfFields(lines);
  const hasEvents = /^\s*Events:/.test(lines[end] ?? '');
  const description = parseFields(lines.slice(0, hasEvents ? end + 1 : end));
  const [kind, , read] = formOf(description, requestOf(command)) ?? [];
  const [name = '', namespace] = ['Name', 'Namespace'].map((key) => valueIn(description, key));
  if (!kind || !read || !NAME.test(name) || (namespace && !NAME.test(namespace))) return;
  const identity = { name, namespace: namespace || undefined };
  const deleted = ageOf(/^Terminating \(lasts (\w+)\)/.exec(valueIn(description, 'Status') ?? '')?.[1]);
  // Within its grace period, the age of a pod's deletion is shown as <invalid>.
  const ages = { deleted: deleted ?? (fieldOf(description, 'Termination Grace Period') && 0) };
  const { source } = origin;
  for (const [index, part] of [read(description)].flat().entries()) {
    const metadata = index ? identity : { ...metadataIn(description), ...identity };
    const view = { source, line, lastLine: line + end - 1, ages: part.ages ?? ages, printedAt: part.printedAt };
    yield { type: 'view', view: { ...view, object: objectOf(kind, metadata, part) } };
  }
  if (!hasEvents || valueIn(description, 'Events')) return;
  for (const view of describedEvents(lines.slice(end + 1), line + end + 1, { kind, ...identity }, source))
    yield { type: 'view', view };
}

export const kubectlDescribe: Reader = {
  name: 'kubectl describe',
  reads: (command) => requestOf(command)?.verb === 'describe',
  startsAt,
  *read(output) {
    // What grep leaves of several descriptions would read as one.
    if (output.command?.isFiltered && !output.lines.some((line) => /^(?:Labels|Annotations):/.test(line))) return;
    const filled = output.lines.flatMap((line, index) => (line ? { text: line.trim(), index } : []));
    const starts = filled.filter(({ text }, i) => startsAt(text, filled[i + 1]?.text ?? '')).map(({ index }) => index);
    for (const [i, start] of starts.entries())
      yield* entriesOf(output.lines.slice(start, starts[i + 1]), output.line + start, output);
  },
};
