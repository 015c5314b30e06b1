import { defaultClassAnnotation } from './describe-cluster.js';
import { SERVICE_TYPES } from './describe-network.js';
import { type AnyPart, type Part, readyEndpointsOf, sliceOfService } from './shape.js';
import type { Cells } from './table.js';
import * as value from './values.js';

const { listOf, numberOf, numbersIn, oneOf, textOf } = value;
const RATIO = /^(\d+)\/(\d+)/;
const STILL_PENDING = /^(?:Pending|SchedulingGated|ContainerCreating|PodInitializing|Init:.*)$/;

export function podRow(cells: Cells): Part<'Pod'> | undefined {
  const [ready, all] = numbersIn(cells.READY, RATIO);
  const [, restarts, ago] = /^(\d{1,9})(?: \((\S+) ago\))?$/.exec(cells.RESTARTS ?? '') ?? [];
  const { STATUS: summary = '', 'READINESS GATES': gates = '' } = cells;
  if (!all || !restarts || !/^[A-Z][\w:/]+$/.test(summary)) return undefined;
  const [passed, gatesInAll] = numbersIn(gates, RATIO);
  const isReady = summary === 'Running' && ready === all && passed === gatesInAll;
  // Any other word is a container's reason, which a pod in any phase may show.
  const phase = STILL_PENDING.test(summary)
    ? 'Pending'
    : summary === 'Evicted'
      ? 'Failed'
      : summary === 'Completed' && restarts === '0'
        ? 'Succeeded'
        : oneOf(summary, 'Running');
  const podIP = textOf(cells.IP);
  return {
    ages: { restarted: value.ageOf(ago), deleted: summary === 'Terminating' ? 0 : undefined },
    printed: { summary, restarts: Number(restarts) },
    spec: { nodeName: textOf(cells.NODE) },
    status: {
      phase,
      podIP,
      podIPs: podIP ? [{ ip: podIP }] : undefined,
      nominatedNodeName: textOf(cells['NOMINATED NODE']),
      conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }],
    },
  };
}

function nodeRow(cells: Cells): Part<'Node'> | undefined {
  const [state, ...more] = listOf(cells.STATUS) ?? [];
  if (!oneOf(state, 'Ready NotReady Unknown')) return undefined;
  const addresses = Object.entries({ InternalIP: cells['INTERNAL-IP'], ExternalIP: cells['EXTERNAL-IP'] });
  return {
    printed: { summary: state },
    spec: { unschedulable: more.includes('SchedulingDisabled') },
    status: {
      // NotReady stands for False and for Unknown alike.
      conditions: state === 'Unknown' ? undefined : [{ type: 'Ready', status: state === 'Ready' ? 'True' : 'False' }],
      addresses: cells['INTERNAL-IP']
        ? addresses.flatMap(([type, address]) => (textOf(address) ? { type, address } : []))
        : undefined,
      nodeInfo: {
        kubeletVersion: cells.VERSION,
        osImage: cells['OS-IMAGE'],
        kernelVersion: cells['KERNEL-VERSION'],
        containerRuntimeVersion: cells['CONTAINER-RUNTIME'],
      },
    },
  };
}

/** What `-o wide` adds to a workload. */
function wideSpec(cells: Cells) {
  const images = listOf(cells.IMAGES);
  const containers = listOf(cells.CONTAINERS)?.map((name, i) => ({ name, image: images?.[i] }));
  return { selector: value.selectorOf(cells.SELECTOR), template: containers && { spec: { containers } } };
}

function replicatedRow(cells: Cells): (Part<'Deployment'> & Part<'StatefulSet'>) | undefined {
  const [readyReplicas = numberOf(cells.READY), replicas = numberOf(cells.DESIRED)] = numbersIn(cells.READY, RATIO);
  const [made, updatedReplicas, availableReplicas] = [cells.CURRENT, cells['UP-TO-DATE'], cells.AVAILABLE].map(
    numberOf,
  );
  const status = { replicas: made, readyReplicas, updatedReplicas, availableReplicas };
  return replicas === undefined ? undefined : { spec: { ...wideSpec(cells), replicas }, status };
}

function daemonSetRow(cells: Cells): Part<'DaemonSet'> | undefined {
  const [desiredNumberScheduled, currentNumberScheduled, numberReady, updatedNumberScheduled, numberAvailable] =
    'DESIRED CURRENT READY UP-TO-DATE AVAILABLE'.split(' ').map((heading) => numberOf(cells[heading]));
  const status = {
    desiredNumberScheduled,
    currentNumberScheduled,
    numberReady,
    updatedNumberScheduled,
    numberAvailable,
  };
  return numberReady === undefined ? undefined : { spec: wideSpec(cells), status };
}

function jobRow(cells: Cells): Part<'Job'> | undefined {
  const [succeeded, completions] = numbersIn(cells.COMPLETIONS, RATIO);
  if (succeeded === undefined) return undefined;
  const type =
    oneOf(cells.STATUS, 'Complete Failed') ??
    (!cells.STATUS && cells.COMPLETIONS === `${succeeded}/${succeeded}` ? 'Complete' : undefined);
  return {
    spec: { ...wideSpec(cells), completions },
    status: { succeeded, conditions: type ? [{ type, status: 'True' }] : undefined },
  };
}

function serviceRow(cells: Cells): Part<'Service'> | undefined {
  const type = oneOf(cells.TYPE, SERVICE_TYPES);
  const external = listOf(cells['EXTERNAL-IP']?.replace('<pending>', ''));
  const ports = listOf(cells['PORT(S)'])?.map((text) => {
    const [port, nodePort] = numbersIn(text, /^(\d+)(?::(\d+))?/);
    return { port, nodePort, protocol: text.split('/')[1] };
  });
  const spec = { type, clusterIP: textOf(cells['CLUSTER-IP']), ports, selector: value.labelsOf(cells.SELECTOR) };
  if (type === 'LoadBalancer') return { spec, status: { loadBalancer: value.balancerOf(external) } };
  return type
    ? { spec: { ...spec, ...(type === 'ExternalName' ? { externalName: external?.[0] } : { externalIPs: external }) } }
    : undefined;
}

const claimRow = (cells: Cells): Part<'PersistentVolumeClaim'> => ({
  ages: { deleted: cells.STATUS === 'Terminating' ? 0 : undefined },
  spec: { volumeName: cells.VOLUME, storageClassName: cells.STORAGECLASS, volumeMode: cells.VOLUMEMODE },
  status: {
    phase: oneOf(cells.STATUS, 'Pending Bound Lost'),
    capacity: value.storageOf(cells.CAPACITY),
    accessModes: value.accessModesOf(cells['ACCESS MODES']),
  },
});

const volumeRow = (cells: Cells): Part<'PersistentVolume'> => ({
  spec: {
    capacity: value.storageOf(cells.CAPACITY),
    accessModes: value.accessModesOf(cells['ACCESS MODES']),
    persistentVolumeReclaimPolicy: cells['RECLAIM POLICY'],
    claimRef: value.referenceOf(cells.CLAIM),
    storageClassName: cells.STORAGECLASS,
    volumeMode: cells.VOLUMEMODE,
  },
  status: { phase: oneOf(cells.STATUS, 'Pending Available Bound Released Failed') },
});

const classRow = (cells: Cells): Part<'StorageClass'> => ({
  metadata: { annotations: defaultClassAnnotation(Boolean(cells.NAME?.endsWith('(default)'))) },
  provisioner: cells.PROVISIONER,
  reclaimPolicy: cells.RECLAIMPOLICY,
  volumeBindingMode: cells.VOLUMEBINDINGMODE,
  allowVolumeExpansion: value.booleanOf(cells.ALLOWVOLUMEEXPANSION),
});

function quotaRow(cells: Cells): Part<'ResourceQuota'> {
  const amounts = `${cells.REQUEST}, ${cells.LIMIT}`.split(', ').flatMap((text) => {
    const [, resource, used = '', hard = ''] = /^(\S+): ([^\s/]+)\/(\S+)$/.exec(text) ?? [];
    return resource ? { resource, used, hard } : [];
  });
  const all = (which: 'used' | 'hard') => Object.fromEntries(amounts.map((one) => [one.resource, one[which]]));
  return { spec: { hard: all('hard') }, status: { hard: all('hard'), used: all('used') } };
}

const namespaceRow = ({ STATUS: phase }: Cells): Part<'Namespace'> | undefined =>
  oneOf(phase, 'Active Terminating')
    ? { ages: { deleted: phase === 'Terminating' ? 0 : undefined }, status: { phase } }
    : undefined;

const endpointsRow = ({ NAME: name, ENDPOINTS: listed }: Cells): Part<'EndpointSlice'> =>
  sliceOfService(name?.split('/').at(-1), { endpoints: listed === undefined ? undefined : readyEndpointsOf(listed) });

/** It lists the addresses that are not ready too, so only an empty list says anything of readiness. */
const sliceRow = (cells: Cells): Part<'EndpointSlice'> => ({
  addressType: cells.ADDRESSTYPE,
  ports: listOf(cells.PORTS)?.map((port) => ({ port: numberOf(port) })),
  endpoints: cells.ENDPOINTS === '<unset>' ? [] : undefined,
});

const ingressRow = (cells: Cells): Part<'Ingress'> => ({
  spec: { ingressClassName: textOf(cells.CLASS) },
  status: { loadBalancer: value.balancerOf(listOf(cells.ADDRESS)) },
});

const cronJobRow = (cells: Cells): Part<'CronJob'> => ({
  spec: { schedule: cells.SCHEDULE, suspend: value.booleanOf(cells.SUSPEND) },
});

const policyRow = (cells: Cells): Part<'NetworkPolicy'> => ({
  spec: { podSelector: value.selectorOf(cells['POD-SELECTOR']) },
});

function apiRow(cells: Cells): Part<'APIService'> | undefined {
  const [, status, reason] = /^(True|False|Unknown)(?: \((\w+)\))?$/.exec(cells.AVAILABLE ?? '') ?? [];
  const [, version, group] = /^([^.]*)\.(.*)/.exec(cells.NAME ?? '') ?? [];
  const service = value.referenceOf(cells.SERVICE);
  return status
    ? { spec: { group, version, service }, status: { conditions: [{ type: 'Available', status, reason }] } }
    : undefined;
}

export type Table = [kind: string, headings: RegExp, read: (cells: Cells) => AnyPart | undefined];

/** Each kind by the headings that follow NAME. */
export const TABLES: Table[] = [
  ['Pod', /^READY STATUS RESTARTS/, podRow],
  ['Node', /^STATUS ROLES AGE/, nodeRow],
  ['Deployment', /^(?:READY|DESIRED CURRENT) UP-TO-DATE AVAILABLE/, replicatedRow],
  ['ReplicaSet', /^DESIRED CURRENT READY AGE/, replicatedRow],
  ['StatefulSet', /^READY AGE/, replicatedRow],
  ['DaemonSet', /^DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODE/, daemonSetRow],
  ['Job', /^(?:STATUS )?COMPLETIONS DURATION/, jobRow],
  ['CronJob', /^SCHEDULE (?:TIMEZONE )?SUSPEND ACTIVE/, cronJobRow],
  ['Service', /^TYPE CLUSTER-IP EXTERNAL-IP/, serviceRow],
  ['Endpoints', /^ENDPOINTS AGE/, endpointsRow],
  ['EndpointSlice', /^ADDRESSTYPE PORTS ENDPOINTS/, sliceRow],
  ['Ingress', /^(?:CLASS )?HOSTS ADDRESS PORTS/, ingressRow],
  ['IngressClass', /^CONTROLLER PARAMETERS AGE/, () => ({})],
  ['NetworkPolicy', /^POD-SELECTOR AGE/, policyRow],
  ['PersistentVolumeClaim', /^STATUS VOLUME CAPACITY/, claimRow],
  ['PersistentVolume', /^CAPACITY ACCESS MODES RECLAIM POLICY/, volumeRow],
  ['StorageClass', /^PROVISIONER (?:RECLAIMPOLICY|AGE)/, classRow],
  ['ResourceQuota', /^(?:AGE )?REQUEST LIMIT/, quotaRow],
  ['Namespace', /^STATUS AGE(?: LABELS)?$/, namespaceRow],
  ['APIService', /^SERVICE AVAILABLE AGE/, apiRow],
  ['Secret', /^TYPE DATA AGE/, () => ({})],
  ['ConfigMap', /^DATA AGE/, () => ({})],
];
