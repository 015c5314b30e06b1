// sosreport/sos: sos/policies/__init__.py names the folder, and sos/report/plugins what is in it.

import { CONTAINER, type Collector, NS, POD, podLogIn } from './collector.js';

/** The host's short name, perhaps a case's number, the date, and in newer reports seven letters. */
const ROOT = /(?:^|\/)sosreport-([^/]{1,200}?)(?:[.-]\d{6,10})?-(?:\d{4}-\d\d-\d\d-[a-z]{7}|\d{14})\//;

// A report copies most of /etc, /proc and /sys, and runs hundreds of commands, so only what is named here is read.
const LOGS =
  /^(?:var\/log\/(?:(?:messages|syslog|kern\.log)[^/]*|(?:pods|containers|kubernetes)\/.*)|sos_commands\/(?:[^/]+\/journalctl_[^/]*|kernel\/dmesg|(?:kubernetes|openshift|microshift)\/.*(?:kubectl|oc)_.*_(?:json|logs|describe)_.*))$/;
const IDLE_JOURNAL = /journalctl_.*(?:--list-boots|--disk-usage|--output_verbose|--catalog)/;
const IDLE_KIND = /_(?:configmaps|secrets|(?:cluster)?role(?:binding)?s|serviceaccounts)$/;
/** A command's file is named for it, with "_" for each run of spaces and signs. */
const OUTPUTS =
  /^sos_commands\/[^/]+\/(df_-al[^/]*|free(?:_-m)?|ip_-d_address|ip_route_show_table_all|ip_-s_-d_link|ss_-peaonmi|nft_(?:-a_)?list_ruleset|iptables-save|systemctl_status_(?:kubelet|containerd|crio|docker)|timedatectl|crictl_(?:ps_-a|pods)|docker_ps_-a)$/;

export const sos: Collector = (path) => {
  const root = path.includes('sosreport-') ? ROOT.exec(path) : null;
  if (!root) return undefined;
  const [name, inside] = [path.slice(0, root.index + root[0].length), path.slice(root.index + root[0].length)];
  const node = root[1]?.toLowerCase();
  const command = /^etc\/(?:hosts|resolv\.conf)$/.test(inside)
    ? `cat /${inside}`
    : OUTPUTS.exec(inside)?.[1]?.replaceAll('_', ' ');
  if (command) return { role: 'output', command, origin: { node, collection: name } };
  if (!LOGS.test(inside) || IDLE_JOURNAL.test(inside) || IDLE_KIND.test(inside)) return { role: 'inventory' };
  if (!/\/(?:kubectl|oc)_/.test(inside)) return { origin: { node, collection: name } };
  const log = podLogIn(inside, `cluster-info/${NS}/podlogs/${POD}/[^/]*_-c_${CONTAINER}`);
  return { command: 'kubectl', origin: { ...log, collection: name } };
};
