import type { Collection } from '../../model/entry.js';
import type { Origin } from '../../model/record.js';
import { parseTime } from '../../text/time.js';

/** What a file's path says about it, in the layouts of the common collectors. */
export interface Layout {
  origin: Origin;
  /** `inventory` holds nothing that a rule reads, but words that could mislead one. `errors` lists failed collections, and `date` is what that command printed. */
  role: 'evidence' | 'inventory' | 'errors' | 'date';
  /** For a list whose items do not say their kind. */
  kind?: string | undefined;
  /** The file lists every object of its kind, in this namespace or (as '') in all. */
  listsAllIn?: string | undefined;
  /** The bundle that holds it, where its folder's name says when that was made. */
  collection?: Collection | undefined;
}

const RANCHER_ROOT = /(?:^|\/)([^/]{1,253})-(\d{4}-\d\d-\d\d)_(\d\d)_(\d\d)_(\d\d)\/(?!.*\d\d_\d\d_\d\d\/)/;
const TROUBLESHOOT_ROOT = /(?:^|\/)[^/]{0,100}bundle-(\d{4}-\d\d-\d\d)T(\d\d)_(\d\d)_(\d\d)\//;
const ROTATION = /(?:[.-]\d{8}(?:-\d{6})?|-\d{4}-\d\d-\d\dT[\d.-]+(?=\.log)|\.\d{1,3})?(\.log)?(?:\.gz)?$/;

const NS = '(?<namespace>[a-z0-9-]{1,63})';
const POD = '(?<pod>[a-z0-9.-]{1,253})';
const CONTAINER = '(?<container>[a-z0-9-]{1,63}?)';
/** Rancher's collector joins namespace and pod with a dash, so only a known namespace can be split off. */
const SYSTEM_NAMESPACE =
  '(?<namespace>(?:[a-z]+-){1,4}?system|kube-public|ingress-nginx|cert-manager|tigera-operator|fleet-default|cattle-[a-z]+)';
const LOGS: Shape[] = [
  ['/pods/logs/', `cluster-resources/pods/logs/${NS}/${POD}/${CONTAINER}(?<previous>-previous)?\\.log`],
  ['.log', `${NS}_${POD}_[0-9a-f-]{32,36}/${CONTAINER}/\\d+\\.log[^/]*`],
  ['.log', `${POD}_${NS}_${CONTAINER}-[0-9a-f]{64}\\.log`],
  ['podlogs/', `podlogs/${SYSTEM_NAMESPACE}-(?<pod>[a-z0-9.-]{1,253}?)(?<previous>-previous)?`],
  ['podlogs/', `podlogs/k8s_${CONTAINER}_${POD}_${NS}_[^/]*`],
  ['/logs.txt', `${NS}/${POD}/logs\\.txt`],
  ['/', '(?:journald|containerlogs)/(?<component>[^/]+)'],
  ['', '(?<component>kubelet|containerd|kube-[a-z-]+|etcd|k3s|syslog|messages|dmesg)(?:[.-][^/]*)?'],
];

const RANCHER_INVENTORY =
  /^(?:systeminfo\/(?!dmesg|df)|networking\/|docker\/|etcd\/(?:find|etcd-metrics)|systemlogs\/[^/]*-data\/|summary\.txt|collector-output\.log|[^/]+\/(?:directories|pod-manifests|containerinspect|podinspect|crictl|nginx-proxy)\/|[^/]+\/(?:check-config|[^/]+\.(?:service|yaml)|metrics_\w+)$|[^/]+\/kubectl\/(?:api-resources|configmaps|crds|clusterrole|role|cilium|rancher-prov\/cattle-controller))/;
const TROUBLESHOOT_INVENTORY =
  /(?:^|\/)(?:cluster-resources\/(?:auth-cani-list|image-pull-secrets|configmaps|limitranges|roles|rolebindings|leases|serviceaccounts|endpoints|endpointslices|network-policy)\/|cluster-resources\/(?:groups|resources|custom-resource-definitions|clusterroles|clusterrolebindings|priorityclasses)\.json$|cluster-info\/cluster_version\.json$|execution-data\/)/;
const ARCHIVER_LITTER = /(?:^|\/)(?:__MACOSX\/|\._[^/]*$|\.DS_Store$|\.git\/)/;

const KIND_BY_NAME: Record<string, string> = {
  daemonsets: 'DaemonSet',
  deployments: 'Deployment',
  events: 'Event',
  ingress: 'Ingress',
  jobs: 'Job',
  namespaces: 'Namespace',
  nodes: 'Node',
  pods: 'Pod',
  pvcs: 'PersistentVolumeClaim',
  replicasets: 'ReplicaSet',
  services: 'Service',
  statefulsets: 'StatefulSet',
  'storage-classes': 'StorageClass',
};
const LISTS: Shape[] = [
  ['cluster-resources/', `cluster-resources/(?<name>[a-z-]+)/${NS}\\.json`],
  ['cluster-resources/', 'cluster-resources/(?<name>nodes|storage-classes)\\.json'],
];

/** The end of a path as a regular expression, behind a text that spares most runs from compiling it. */
type Shape = [marker: string, form: string];

function firstMatch(shapes: readonly Shape[], path: string): Record<string, string | undefined> {
  for (const [marker, form] of shapes) {
    const groups = path.includes(marker) && new RegExp(`(?:^|/)${form}$`).exec(path)?.groups;
    if (groups) return groups;
  }
  return {};
}

/** Pods' logs that lie by namespace in one folder were written by one dump. */
function folderOfPods(path: string, namespace: string | undefined): string | undefined {
  const at = namespace ? `/${path}`.lastIndexOf(`/${namespace}/`) : -1;
  return at < 0 ? undefined : path.slice(0, at) || '.';
}

/** `source` is the file's path, through any archives that hold it. */
export function layoutOf(source: string): Layout {
  const path = source.replaceAll('\\', '/').slice(-1024);
  const rancher = path.includes('_') ? RANCHER_ROOT.exec(path) : null;
  const troubleshoot = path.includes('bundle-') ? TROUBLESHOOT_ROOT.exec(path) : null;
  const [day, ...clock] = rancher?.slice(2) ?? troubleshoot?.slice(1) ?? [];
  const { namespace, pod, container, component, previous } = firstMatch(LOGS, path);
  const list = firstMatch(LISTS, path);
  const inside = rancher ? path.slice(rancher.index + rancher[0].length) : '';
  // What the collector asked the API server for may be about any node.
  const isNodesOwn = rancher && !/\/kubectl\/|\/podlogs\/[^/_]+$/.test(path);
  const isInventory =
    (rancher !== null && RANCHER_INVENTORY.test(inside)) ||
    (/cluster-|execution-data/.test(path) && TROUBLESHOOT_INVENTORY.test(path)) ||
    ARCHIVER_LITTER.test(path) ||
    (troubleshoot !== null && /\/(?:analysis\.json|version\.yaml)$/.test(path));
  const name = list.name ?? /([a-z-]+)\.(?:json|yaml)$/.exec(path.slice(-40))?.[1] ?? '';
  const root = rancher ?? troubleshoot;
  const folder = root ? path.slice(0, root.index + root[0].length) : folderOfPods(path, namespace);
  const time = day ? parseTime(`${day}T${clock.join(':')}`) : undefined;
  const node = rancher?.[1]?.toLowerCase();
  const isErrors = /cluster-resources\/.*-errors\.(?:json|log)$/.test(path);
  return {
    origin: {
      source,
      node: isNodesOwn ? node : undefined,
      namespace,
      pod,
      container,
      component: component ?? container,
      collection: folder,
      previous: previous !== undefined,
      log: path.replace(ROTATION, '$1').replace(/\.log$/, ''),
    },
    role: inside === 'systeminfo/date' ? 'date' : isErrors ? 'errors' : isInventory ? 'inventory' : 'evidence',
    kind: Object.hasOwn(KIND_BY_NAME, name) ? KIND_BY_NAME[name] : undefined,
    listsAllIn: list.name ? (list.namespace ?? '') : undefined,
    collection: folder && time ? { name: folder, node, time } : undefined,
  };
}
