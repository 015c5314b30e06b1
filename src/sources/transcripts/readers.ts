import { apiResources, canI, dataKeys } from './answers.js';
import { customColumns } from './columns.js';
import { helm } from './helm.js';
import { kubeadmCertificates, servedCertificates } from './host/certificates.js';
import { crictlPods, crictlPs, dockerPs, reservations } from './host/containers.js';
import { etcdAlarms, etcdMembers, etcdStatus } from './host/etcdctl.js';
import { figures } from './host/figures.js';
import { images, ls, mounts, paths, programs } from './host/files.js';
import { hostsFile, lookups, resolvConf } from './host/names.js';
import { ipLink, ipRoute, iptables, nft, ss } from './host/network.js';
import { df, free } from './host/resources.js';
import { settings, sysctl } from './host/settings.js';
import { systemctlIsActive, systemctlStatus } from './host/systemctl.js';
import { date, timedatectl } from './host/time.js';
import { kubectlDescribe } from './kubectl/describe.js';
import { kubectlGet } from './kubectl/get.js';
import { kubectlLogs } from './kubectl/logs.js';
import type { Reader } from './output.js';

/** The first that claims a command or a line gets the output. A new reader also needs its mark in `marks.ts`. */
export const READERS: readonly Reader[] = [
  ...figures,
  helm,
  kubeadmCertificates,
  servedCertificates,
  crictlPods,
  crictlPs,
  dockerPs,
  reservations,
  etcdAlarms,
  etcdMembers,
  etcdStatus,
  hostsFile,
  lookups,
  resolvConf,
  ls,
  paths,
  programs,
  mounts,
  images,
  sysctl,
  settings,
  ipLink,
  ipRoute,
  iptables,
  nft,
  ss,
  df,
  free,
  systemctlIsActive,
  systemctlStatus,
  date,
  timedatectl,
  canI,
  apiResources,
  dataKeys,
  customColumns,
  kubectlDescribe,
  kubectlGet,
  kubectlLogs,
];
