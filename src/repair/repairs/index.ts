import type { Repair } from '../plan.js';
import { badRollout } from './bad-rollout.js';
import { cgroupDrivers } from './cgroup-drivers.js';
import { deadApi } from './dead-api.js';
import { deadWebhook } from './dead-webhook.js';
import { expiredCertificates } from './expired-certificates.js';
import { fullEtcd } from './full-etcd.js';
import { kubeletCertificate, pendingKubeletRequest } from './kubelet-certificate.js';
import { leakedAddresses } from './leaked-addresses.js';
import { reservedNames } from './reserved-names.js';
import { runningCleanup } from './running-cleanup.js';
import { stuckFinalizer } from './stuck-finalizer.js';
import { stuckNamespace } from './stuck-namespace.js';

/** Every repair, in the order in which they are made: a dead webhook may refuse the removal of a finalizer. */
export const REPAIRS: readonly Repair[] = [
  // Nothing else can be reached through an expired certificate.
  expiredCertificates,
  // A full etcd refuses the writes that the others make.
  fullEtcd,
  kubeletCertificate,
  pendingKubeletRequest,
  // Nothing else of Rancher's is touched while its own clean-up may run.
  runningCleanup,
  deadWebhook,
  deadApi,
  stuckFinalizer,
  stuckNamespace,
  badRollout,
  leakedAddresses,
  cgroupDrivers,
  reservedNames,
];
