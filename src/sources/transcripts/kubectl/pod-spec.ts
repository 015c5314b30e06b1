import type * as Core from 'kubernetes-types/core/v1.js';
import { containersIn } from './containers.js';
import { type Field, fieldOf, linesIn, valueIn } from './fields.js';
import { booleanOf, labelsOf, numberOf, selectorOf, textOf } from './values.js';

/** The source of a pod's volume or of a PersistentVolume, for the types whose fields name other things. */
export function volumeSourceOf(volume: Field | undefined): Omit<Core.Volume, 'name'> & { local?: { path: string } } {
  const shown = (key: string): string => textOf(valueIn(volume, key)) ?? '';
  const optional = booleanOf(shown('Optional'));
  const readOnly = booleanOf(shown('ReadOnly'));
  switch (shown('Type').split(' ')[0]) {
    case 'PersistentVolumeClaim':
      return { persistentVolumeClaim: { claimName: shown('ClaimName'), readOnly } };
    case 'ConfigMap':
      return { configMap: { name: shown('Name'), optional } };
    case 'Secret':
      return { secret: { secretName: shown('SecretName'), optional } };
    case 'HostPath':
      return { hostPath: { path: shown('Path'), type: shown('HostPathType') } };
    case 'EmptyDir':
      return { emptyDir: { medium: shown('Medium') || undefined, sizeLimit: shown('SizeLimit') || undefined } };
    case 'NFS':
      return { nfs: { server: shown('Server'), path: shown('Path'), readOnly } };
    case 'CSI':
      return { csi: { driver: shown('Driver'), readOnly } };
    case 'LocalVolume':
      return { local: { path: shown('Path') } };
    default:
      return {};
  }
}

/** Reads `key=value:Effect op=Exists for 300s`, of which any part may be missing. */
function tolerationOf(line: string): Core.Toleration {
  const [, key, value, effect, exists, seconds] =
    /^(?!op=)([^\s=:]*)(?:=([^\s:]*))?(?::(\w+))?( op=Exists)?(?: for (\d+)s)?/.exec(line) ?? [];
  // Older kubectl leaves out op=Exists.
  const operator = exists || value === undefined ? 'Exists' : 'Equal';
  return { key: key || undefined, operator, value, effect, tolerationSeconds: numberOf(seconds) };
}

function spreadOf(line: string): Core.TopologySpreadConstraint | [] {
  const [, topologyKey, whenUnsatisfiable = '', skew, selector] =
    /^([^\s:]+):(\w+) when max skew (\d+) is exceeded(?: for selector (.*))?$/.exec(line) ?? [];
  return topologyKey
    ? { topologyKey, whenUnsatisfiable, maxSkew: Number(skew), labelSelector: selectorOf(selector) }
    : [];
}

/** Of a pod or of a `Pod Template:`. Neither shows affinities, the restart policy, the scheduler or pull secrets. */
export function podSpecIn(parent: Field): Partial<Core.PodSpec> {
  return {
    serviceAccountName: valueIn(parent, 'Service Account'),
    priority: numberOf(valueIn(parent, 'Priority')),
    priorityClassName: textOf(valueIn(parent, 'Priority Class Name', 'PriorityClassName')),
    runtimeClassName: valueIn(parent, 'Runtime Class Name'),
    initContainers: containersIn(fieldOf(parent, 'Init Containers')),
    containers: containersIn(fieldOf(parent, 'Containers')),
    volumes: fieldOf(parent, 'Volumes')
      ?.children.filter(({ key, value }) => key && !value)
      .map((volume) => ({ name: volume.key, ...volumeSourceOf(volume) })),
    nodeSelector: labelsOf(linesIn(parent, 'Node-Selectors')?.join()),
    tolerations: linesIn(parent, 'Tolerations')?.map(tolerationOf),
    topologySpreadConstraints: linesIn(parent, 'Topology Spread Constraints')?.flatMap(spreadOf),
  };
}

export function templateIn(description: Field) {
  const template = fieldOf(description, 'Pod Template');
  return template && { metadata: { labels: labelsOf(linesIn(template, 'Labels')?.join()) }, spec: podSpecIn(template) };
}
