import type { Origin } from '../../model/record.js';
import { CONTAINER, type Collector, kindListedAs, type Layout, NS, POD, podLogIn } from './collector.js';
import { mustGather } from './must-gather.js';
import { rancher } from './rancher.js';
import { sos } from './sos.js';
import { supportBundleKit } from './support-bundle-kit.js';
import { troubleshoot } from './troubleshoot.js';

const COLLECTORS: Collector[] = [rancher, troubleshoot, supportBundleKit, sos, mustGather];

const ROTATION =
  /(?:[.-]\d{8}(?:-\d{6})?|-\d{4}-\d\d-\d\dT[\d.-]+(?=\.log)|\.\d{1,3})?(\.log)?(?:\.(?:gz|xz|zst|bz2))?$/;
const COMPONENT = /(?:^|\/)(kubelet|containerd|crio|kube-[a-z-]+|etcd|k3s|syslog|messages|dmesg)(?:[._-][^/]*)?$/;
const ARCHIVER_LITTER = /(?:^|\/)(?:__MACOSX\/|\._[^/]*$|\.DS_Store$|\.git\/)/;

/** The logs of pods as the kubelet keeps them, and as `kubectl cluster-info dump` writes them. */
function podLogAt(path: string): Partial<Origin> | undefined {
  if (path.includes('.log'))
    return (
      podLogIn(path, `${NS}_${POD}_[0-9a-f-]{32,36}/${CONTAINER}/\\d+\\.log[^/]*`) ??
      podLogIn(path, `${POD}_${NS}_${CONTAINER}-[0-9a-f]{64}\\.log`)
    );
  const dumped = path.endsWith('/logs.txt') ? podLogIn(path, `${NS}/${POD}/logs\\.txt`) : undefined;
  return dumped && { ...dumped, collection: path.split('/').slice(0, -3).join('/') || '.' };
}

/** `source` is the file's path, through any archives that hold it. */
export function layoutOf(source: string): Layout {
  const path = source.replaceAll('\\', '/').slice(-1024);
  const known = COLLECTORS.reduce<ReturnType<Collector>>((found, collector) => found ?? collector(path), undefined);
  const pod = known?.origin?.pod ? undefined : podLogAt(path);
  const log = path.replace(ROTATION, '$1').replace(/\.log$/, '');
  return {
    kind: kindListedAs(/([a-z-]+)\.(?:json|yaml)$/.exec(path.slice(-40))?.[1]),
    ...known,
    role: ARCHIVER_LITTER.test(path) ? 'inventory' : (known?.role ?? 'evidence'),
    origin: { source, log, component: COMPONENT.exec(path)?.[1], ...pod, ...known?.origin },
  };
}
