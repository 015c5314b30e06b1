// rancherlabs/support-tools, collection/rancher/v2.x/logs-collector/rancher2_logs_collector.sh

import type { Origin } from '../../model/record.js';
import { parseTime } from '../../text/time.js';
import { CONTAINER, type Collector, type Layout, NS, POD, podLogIn } from './collector.js';

const ROOT = /(?:^|\/)([^/]{1,253})-(\d{4}-\d\d-\d\d)_(\d\d)_(\d\d)_(\d\d)\/(?!.*\d\d_\d\d_\d\d\/)/;

/**
 * A log is named NAMESPACE-POD, so only a known namespace can be split off. The collector asks for a fixed list: these,
 * and others that end in "system".
 */
const NAMESPACES =
  'cattle-logging-system|kube-public|ingress-nginx|cert-manager|tigera-operator|fleet-default|suse-observability|cattle-(?:alerting|logging|pipeline|prometheus|global-data)|(?:[a-z0-9]+-){1,4}?system';

/** Files that are read as state alone, by the command that made each. */
const OUTPUTS: Record<string, string> = {
  'systeminfo/dfh': 'df -Ph',
  'systeminfo/dfi': 'df -Pi',
  'systeminfo/freeh': 'free -h',
  'systeminfo/etchosts': 'cat /etc/hosts',
  'systeminfo/etcresolvconf': 'cat /etc/resolv.conf',
  'networking/ipaddrshow': 'ip addr show',
  'networking/iplinkshow': 'ip -s link show',
  'networking/iproute': 'ip route show table all',
  'networking/iptablessave': 'iptables-save',
  'networking/nft_ruleset': 'nft list ruleset',
  'networking/sstunlp4': 'ss -tunlp4',
  'docker/dockerpsa': 'docker ps -a',
  'crictl/psa': 'crictl ps -a',
  'crictl/pods': 'crictl pods',
};
/** Files that may also hold an error that matters. */
const ANSWERS: Record<string, string> = {
  'etcd/memberlist': 'etcdctl member list',
  'etcd/endpointstatus': 'etcdctl endpoint status',
  'etcd/endpointhealth': 'etcdctl endpoint health',
  'etcd/alarmlist': 'etcdctl alarm list',
  'kubectl/nodesdescribe': 'kubectl describe nodes',
};
const INVENTORY =
  /^(?:systeminfo\/(?!dmesg)|networking\/|docker\/|etcd\/(?:find|etcd-metrics)|systemlogs\/[^/]*-data\/|summary\.txt|collector-output\.log|[^/]+\/(?:directories|pod-manifests|containerinspect|podinspect|crictl|nginx-proxy|tmpcerts)\/|[^/]+\/(?:check-config|[^/]+\.(?:service|yaml)|metrics_\w+)$|[^/]+\/kubectl\/(?:api-resources|configmaps|crds|clusterrole|role|cilium|rancher-prov\/cattle-controller))/;
/** The folders of kubeadm hold other certificates too: old ones, and the kubelet's own, which nothing verifies. */
const KUBEADM_LEFTOVER =
  /^kubeadm\/pki\/(?:[^/]+\/)?(?!(?:ca|apiserver(?:-kubelet-client|-etcd-client)?|front-proxy-client|server|peer|healthcheck-client)\.crt$)[^/]+$/;

function kubectlCommand(file: string): string | undefined {
  const [, namespace, resource] = /^kubectl\/(?:poddescribe\/([a-z0-9-]+)|([a-z.]+))$/.exec(file) ?? [];
  if (namespace) return `kubectl describe pod -n ${namespace}`;
  // It asks for apps in some namespaces only.
  if (resource && resource !== 'version') return `kubectl get ${resource} -o wide${resource === 'apps' ? '' : ' -A'}`;
  return undefined;
}

function roleOf(inside: string): Pick<Layout, 'role' | 'command'> {
  if (inside === 'systeminfo/date') return { role: 'date' };
  const file = inside
    .split('/')
    .slice(inside.includes('/poddescribe/') ? -3 : -2)
    .join('/');
  if (Object.hasOwn(OUTPUTS, file)) return { role: 'output', command: OUTPUTS[file] };
  if (INVENTORY.test(inside) || KUBEADM_LEFTOVER.test(inside)) return { role: 'inventory' };
  const command = Object.hasOwn(ANSWERS, file) ? ANSWERS[file] : kubectlCommand(file);
  return { role: 'evidence', command: command ?? (/\/(?:podlogs|kubectl)\//.test(inside) ? 'kubectl' : undefined) };
}

function originOf(inside: string, node: string): Partial<Origin> {
  // What the collector asked the API server for may be about any node.
  const fetched = podLogIn(
    inside,
    `podlogs/(?<namespace>${NAMESPACES})-${POD.replace('})', '}?)')}(?<previous>-previous)?`,
  );
  if (fetched || inside.includes('/kubectl/')) return fetched ?? {};
  const component = /(?:journald|containerlogs)\/([^/]+)$/.exec(inside)?.[1];
  return { node, ...(component && { component }), ...podLogIn(inside, `podlogs/k8s_${CONTAINER}_${POD}_${NS}_[^/]*`) };
}

export const rancher: Collector = (path) => {
  const root = path.includes('_') ? ROOT.exec(path) : null;
  if (!root) return undefined;
  const [, host = '', day, ...clock] = root;
  const [name, inside] = [path.slice(0, root.index + root[0].length), path.slice(root.index + root[0].length)];
  const [node, time] = [host.toLowerCase(), parseTime(`${day}T${clock.join(':')}`)];
  return {
    ...roleOf(inside),
    origin: { ...originOf(inside, node), collection: name },
    isRenewedAtStart: /^(?:k3s|rke2)\/certs\//.test(inside),
    collection: time === undefined ? undefined : { name, node, time },
  };
};
