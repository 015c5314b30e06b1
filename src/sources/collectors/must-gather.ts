// openshift/must-gather, must-gather.md; `oc adm inspect` writes the same layout.

import { CONTAINER, type Collector, IDLE_LIST, kindListedAs, NS, POD, podLogIn } from './collector.js';

/** Its folder, and within that one for each image that gathered. */
const ROOT = /(?:^|\/)(?:must-gather|inspect)(?:\.local\.\d+|[\w.-]*)\//;
const READ = /(?:^|\/)(?:namespaces|cluster-scoped-resources|host_service_logs)\/.*\.(?:yaml|log(?:\.[\w.-]+)?)$/;
const ARCHIVE = /\.(?:tar|tgz|zip|tar\.\w+)$/;
const LIST = /\/namespaces\/([a-z0-9-]+)\/(?:core|apps|batch|networking\.k8s\.io)\/([a-z]+)\.yaml$/;
/** Other things that it gathers, which would be large and are no evidence. */
const IDLE =
  /(?:^|\/)(?:audit_logs|monitoring|network_logs|insights-data|pod_network_connectivity_check|static-pods)\/|\/(?:event-filter\.html|timestamp|version|metrics\.json|gather\.logs|must-gather\.logs|healthz(?:\/.*)?)$/;

export const mustGather: Collector = (path) => {
  const root = /must-gather|inspect\.local/.test(path) ? ROOT.exec(path) : null;
  if (!root || ARCHIVE.test(path)) return undefined;
  const name = path.slice(0, root.index + root[0].length);
  const [, namespace, plural] = LIST.exec(path) ?? [];
  const log = podLogIn(
    path,
    `namespaces/${NS}/pods/${POD}/${CONTAINER}/[a-z0-9-]+/logs/(?:current|(?<previous>previous)|rotated/[^/]+?)(?:\\.insecure)?(?:\\.log)?`,
  );
  return {
    role: IDLE_LIST.test(path) || (IDLE.test(path) && !READ.test(path)) ? 'inventory' : 'evidence',
    origin: { ...log, collection: name },
    ...(kindListedAs(plural) && { listsAllIn: namespace }),
  };
};
