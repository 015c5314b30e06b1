// rancher/support-bundle-kit, pkg/manager and hack/collector-*. Longhorn and Harvester make their bundles with it.

import { parseTime } from '../../text/time.js';
import { CONTAINER, type Collector, IDLE_LIST, kindListedAs, NS, POD, podLogIn } from './collector.js';

const ROOT = /(?:^|\/)supportbundle_[^/]{0,200}_(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)Z\//;
const LIST = /^yamls\/(?:cluster|namespaced\/([a-z0-9-]+))\/(?:kubernetes\/)?(?:([^/]+)\/)?v\w+\/([a-z]+)\.yaml$/;
/** Other groups use the same names: Longhorn has nodes of its own. */
const CORE_GROUP = /^(?:apps|batch|(?:networking|storage)\.k8s\.io)?$/;

export const supportBundleKit: Collector = (path) => {
  const root = path.includes('supportbundle_') ? ROOT.exec(path) : null;
  if (!root) return undefined;
  const [name, inside] = [path.slice(0, root.index + root[0].length), path.slice(root.index + root[0].length)];
  const time = parseTime(`${root[1]}T${root.slice(2).join(':')}`);
  const [, node, ofNode] = /^nodes\/([^/]+?)(?:\.zip\/[^/]+)?(?:\/(.+))?$/.exec(inside) ?? [];
  const [list, namespace = '', group = '', plural] = LIST.exec(inside) ?? [];
  const kind = CORE_GROUP.test(group) ? kindListedAs(plural) : undefined;
  const isIdle = ofNode
    ? !ofNode.startsWith('logs/') || ofNode.endsWith('containerd-images.log')
    : // The events of the newer API are the same events.
      inside === 'metadata.yaml' || IDLE_LIST.test(inside) || /^(?:events|metrics)\.k8s\.io$/.test(group);
  const log = podLogIn(`/${inside}`, `logs/${NS}/${POD}/${CONTAINER}\\.log(?<previous>\\.1)?`);
  return {
    role: inside === 'bundleGenerationError.log' ? 'errors' : isIdle ? 'inventory' : 'evidence',
    origin: { ...(ofNode ? { node } : log), collection: name },
    ...(list && { kind, listsAllIn: kind && namespace, spellsNull: true }),
    collection: time === undefined ? undefined : { name, time, isUtc: true },
  };
};
