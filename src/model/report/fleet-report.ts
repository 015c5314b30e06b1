import type { Subject } from '../record.js';
import type { Finding, Report } from './report.js';

export interface FleetFinding extends Finding {
  /** The `name` of its row in the table. */
  cluster: string;
  /** A finding about no object in particular has its cluster as its subject. */
  subjects: (Subject & { cluster: string })[];
}

/** A row of the table. */
export interface FleetCluster {
  /** Rancher's display name, or the context. No two rows have the same. */
  name: string;
  /** Rancher's id, such as `c-m-4x7k2p9q`. */
  id?: string;
  server: string;
  /** `unreachable`: it could not be read. `unchecked`: no fault was found, but too little was read to say so. */
  status: 'unreachable' | 'faulty' | 'unchecked' | 'healthy';
  /** Rancher's own word, such as `active` or `updating`. */
  rancherState?: string;
  objects: number;
  pods: number;
  /** Keys of its findings that no other explains, ranked. */
  problems: string[];
}

/** One diagnosis, in all the clusters that have it. */
export interface FleetGroup {
  id: string;
  title: string;
  clusters: string[];
  /** Keys of the findings. */
  findings: string[];
}

export interface Fleet {
  /** Rancher's address. Absent when the clusters are a kubeconfig's contexts. */
  server?: string;
  /** The worst first. */
  clusters: FleetCluster[];
  /** Ranked, as the findings are. */
  groups: FleetGroup[];
  /** Whether every cluster was read far enough for finding nothing to mean something. */
  complete: boolean;
}

/** The usual report over many clusters. Each finding belongs to one, and its key ends in `@CLUSTER`. */
export interface FleetReport extends Report {
  findings: FleetFinding[];
  fleet: Fleet;
}
