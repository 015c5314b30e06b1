import { conditionsIn } from './conditions.js';
import { type Field, fieldOf, linesIn, pairsIn, valueIn } from './fields.js';
import { volumeSourceOf } from './pod-spec.js';
import type { Part } from './shape.js';
import { accessModesOf, booleanOf, listOf, oneOf, referenceOf, storageOf, textOf, timeOf } from './values.js';

function requestedIn(description: Field): Record<string, string> | undefined {
  const rows = (linesIn(description, 'Allocated resources') ?? []).flatMap((line) => {
    const [, resource, amount] = /^([a-z][\w./-]*)\s+(\d\S*)\s/.exec(line) ?? [];
    return resource && amount ? [[resource, amount]] : [];
  });
  return rows.length ? Object.fromEntries(rows) : undefined;
}

export function describedNode(description: Field): Part<'Node'> {
  const system = fieldOf(description, 'System Info');
  const conditions = conditionsIn(description);
  const isAlive = conditions?.some(({ type, status }) => type === 'Ready' && status !== 'Unknown');
  return {
    // A kubelet renews its lease every ten seconds.
    printedAt: isAlive ? timeOf(valueIn(fieldOf(description, 'Lease'), 'RenewTime')) : undefined,
    printed: { requested: requestedIn(description) },
    spec: {
      unschedulable: booleanOf(valueIn(description, 'Unschedulable')),
      podCIDR: valueIn(description, 'PodCIDR'),
      podCIDRs: listOf(valueIn(description, 'PodCIDRs')),
      providerID: valueIn(description, 'ProviderID'),
      taints: linesIn(description, 'Taints')?.flatMap((line) => {
        const [, key, value, effect] =
          /^([^\s=:]+)(?:=([^\s:]*))?:(NoSchedule|PreferNoSchedule|NoExecute)$/.exec(line) ?? [];
        return key ? { key, value, effect } : [];
      }),
    },
    status: {
      conditions,
      addresses: fieldOf(description, 'Addresses')?.children.flatMap(({ key, value }) =>
        key ? { type: key, address: value } : [],
      ),
      capacity: pairsIn(description, 'Capacity'),
      allocatable: pairsIn(description, 'Allocatable'),
      nodeInfo: {
        kernelVersion: valueIn(system, 'Kernel Version'),
        osImage: valueIn(system, 'OS Image'),
        operatingSystem: valueIn(system, 'Operating System'),
        architecture: valueIn(system, 'Architecture'),
        containerRuntimeVersion: valueIn(system, 'Container Runtime Version'),
        kubeletVersion: valueIn(system, 'Kubelet Version'),
      },
    },
  };
}

export function describedNamespace(description: Field): Part<'Namespace'> {
  const phase = oneOf(valueIn(description, 'Status'), 'Active Terminating');
  const conditions = conditionsIn(description);
  // It has no conditions until it is deleted.
  const [deletionTimestamp] = (conditions ?? []).flatMap(({ lastTransitionTime }) => lastTransitionTime ?? []).sort();
  return {
    ...(phase === 'Terminating' && { ages: { deleted: 0 }, metadata: { deletionTimestamp } }),
    status: { phase, conditions },
  };
}

export function describedQuota(description: Field): Part<'ResourceQuota'> {
  const rows = ['Namespace', 'Scopes']
    .flatMap((key) => linesIn(description, key) ?? [])
    .filter((line) => /^[a-z][\w./-]*\s+\d\S*\s+\d\S*$/.test(line))
    .map((line) => line.split(/\s+/));
  const column = (at: 1 | 2) => (rows.length ? Object.fromEntries(rows.map((row) => [row[0], row[at]])) : undefined);
  return {
    spec: { hard: column(2), scopes: listOf(valueIn(description, 'Scopes')) },
    status: { hard: column(2), used: column(1) },
  };
}

export const describedClaim = (description: Field): Part<'PersistentVolumeClaim'> => ({
  spec: {
    // An empty class and none at all are shown alike.
    storageClassName: valueIn(description, 'StorageClass'),
    volumeName: valueIn(description, 'Volume'),
    volumeMode: valueIn(description, 'VolumeMode'),
  },
  status: {
    phase: oneOf(valueIn(description, 'Status'), 'Pending Bound Lost'),
    capacity: storageOf(valueIn(description, 'Capacity')),
    accessModes: accessModesOf(valueIn(description, 'Access Modes')),
    conditions: conditionsIn(description),
  },
});

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];

/** Reads `zone in [a, b]`. */
function requirementOf(line: string) {
  const [, key, word, values] = /^(\S+) (\w+)(?: \[(.*)\])?$/.exec(line) ?? [];
  return key ? { key, operator: OPERATORS.find((one) => one.toLowerCase() === word), values: listOf(values) } : [];
}

export function describedVolume(description: Field): Part<'PersistentVolume'> {
  const terms = fieldOf(fieldOf(description, 'Node Affinity'), 'Required Terms');
  const nodeSelectorTerms = terms?.children.map((term) => ({
    matchExpressions: linesIn({ ...term, children: [term] }, term.key)?.flatMap(requirementOf),
  }));
  const { hostPath, local, nfs, csi } = volumeSourceOf(fieldOf(description, 'Source'));
  return {
    spec: {
      storageClassName: valueIn(description, 'StorageClass'),
      claimRef: referenceOf(valueIn(description, 'Claim')),
      persistentVolumeReclaimPolicy: valueIn(description, 'Reclaim Policy'),
      accessModes: accessModesOf(valueIn(description, 'Access Modes')),
      volumeMode: valueIn(description, 'VolumeMode'),
      capacity: storageOf(valueIn(description, 'Capacity')),
      nodeAffinity: fieldOf(description, 'Node Affinity') && { required: terms && { nodeSelectorTerms } },
      ...{ hostPath, local, nfs, csi },
    },
    status: {
      phase: oneOf(valueIn(description, 'Status'), 'Pending Available Bound Released Failed'),
      message: valueIn(description, 'Message'),
    },
  };
}

export const defaultClassAnnotation = (isDefault: boolean) => ({
  'storageclass.kubernetes.io/is-default-class': String(isDefault),
});

export function describedClass(description: Field): Part<'StorageClass'> {
  const isDefault = oneOf(valueIn(description, 'IsDefaultClass'), 'Yes No');
  return {
    metadata: { annotations: isDefault ? defaultClassAnnotation(isDefault === 'Yes') : undefined },
    provisioner: valueIn(description, 'Provisioner'),
    reclaimPolicy: valueIn(description, 'ReclaimPolicy'),
    volumeBindingMode: valueIn(description, 'VolumeBindingMode'),
    allowVolumeExpansion: booleanOf(textOf(valueIn(description, 'AllowVolumeExpansion'))),
  };
}
