// replicatedhq/troubleshoot, pkg/collect/cluster_resources.go

import { parseTime } from '../../text/time.js';
import { CONTAINER, type Collector, kindListedAs, NS, POD, podLogIn } from './collector.js';

const ROOT = /(?:^|\/)[^/]{0,100}bundle-(\d{4}-\d\d-\d\d)T(\d\d)_(\d\d)_(\d\d)\//;
const LIST = /(?:^|\/)cluster-resources\/(?:([a-z-]+)\/([a-z0-9-]{1,63})|(nodes|storage-classes))\.json$/;
const INVENTORY =
  /(?:^|\/)(?:cluster-resources\/(?:auth-cani-list|image-pull-secrets|configmaps|limitranges|roles|rolebindings|leases|serviceaccounts|endpoints|endpointslices|network-policy)\/|cluster-resources\/(?:groups|resources|custom-resource-definitions|clusterroles|clusterrolebindings|priorityclasses)\.json$|cluster-info\/cluster_version\.json$|execution-data\/)/;

export const troubleshoot: Collector = (path) => {
  if (!/bundle-|cluster-resources\/|cluster_version|execution-data/.test(path)) return undefined;
  const root = ROOT.exec(path);
  // Its folders are known even where someone has renamed the bundle.
  if (!root && !INVENTORY.test(path) && !path.includes('cluster-resources/')) return undefined;
  const name = root ? path.slice(0, root.index + root[0].length) : path.split('cluster-resources/')[0] || '.';
  const time = root ? parseTime(`${root[1]}T${root.slice(2).join(':')}`) : undefined;
  const [, folder, namespace = '', listed = folder] = LIST.exec(path) ?? [];
  const isInventory = INVENTORY.test(path) || /\/(?:analysis\.json|version\.yaml)$/.test(path);
  const log = podLogIn(path, `cluster-resources/pods/logs/${NS}/${POD}/${CONTAINER}(?<previous>-previous)?\\.log`);
  return {
    role: /cluster-resources\/.*-errors\.(?:json|log)$/.test(path) ? 'errors' : isInventory ? 'inventory' : 'evidence',
    origin: { ...log, collection: name },
    ...(listed && { kind: kindListedAs(listed), listsAllIn: namespace }),
    collection: time === undefined ? undefined : { name, time },
  };
};
