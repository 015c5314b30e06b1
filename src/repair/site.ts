import { hostname } from 'node:os';
import { type Diagnosis, type RunOptions, run } from '../engine/run.js';
import type { Source } from '../model/entry.js';
import type { KubeObject } from '../model/objects/object-types.js';
import { NAMESPACES } from '../sources/cluster/checked-kinds.js';
import { clusterOf } from '../sources/cluster/cluster.js';
import { readCluster } from '../sources/cluster/read-cluster.js';
import { pathOf } from '../sources/cluster/resources.js';
import { findMachine, type Machine } from '../sources/node/machine.js';
import { clientFor, type NodeReadOptions, readNode } from '../sources/node/read-node.js';
import { InputError } from '../text/input-error.js';
import { hasStatus } from '../transport/kubernetes/api-error.js';
import type { ApiClient } from '../transport/kubernetes/client.js';
import { connect } from '../transport/kubernetes/connect.js';
import { addressOf } from '../transport/kubernetes/target.js';
import { reasonFor } from './run/halt.js';

export interface SiteOptions extends NodeReadOptions, RunOptions {
  /** False leaves this machine out, even if it is a node. */
  node?: boolean | undefined;
}

/** Where a repair was made, so that it is finished or undone nowhere else. */
export interface Identity {
  /** `uid` is kube-system's, unless that could not be read. */
  cluster?: { context: string; server: string; uid?: string | undefined } | undefined;
  node?: { name: string; machineId?: string | undefined } | undefined;
}

export type Scope = keyof Identity;

/** What is being repaired: a cluster, and this machine if it is a node. Call `disconnect` when done. */
export class Site {
  /** As of the latest diagnosis. */
  machine: Machine | undefined;
  /** When the latest diagnosis ended, by our clock. */
  diagnosedAt = 0;
  private connection: ApiClient | undefined;

  constructor(readonly options: SiteOptions) {
    this.machine = this.findMachine();
  }

  private findMachine(): Machine | undefined {
    const { node, root, distro } = this.options;
    return node === false ? undefined : findMachine(root, distro);
  }

  /** Throws an `InputError` where there is no kubeconfig. */
  get client(): ApiClient {
    this.connection ??= (this.machine && clientFor(this.machine, this.options)) ?? connect(this.options);
    return this.connection;
  }

  /** The next request reads the kubeconfig again, which a repair may have renewed. */
  disconnect(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  /** Reads everything afresh. On a node it works with the API server down. */
  async diagnose(): Promise<Diagnosis> {
    const { options } = this;
    const machine = this.findMachine();
    this.machine = machine;
    // Off a node the connection is kept, so that a kubeconfig that is switched meanwhile cannot redirect a run.
    const source: Source = (sink) =>
      machine
        ? readNode(machine, sink, options)
        : readCluster(clusterOf(this.client), sink, { onProgress: options.onProgress });
    const diagnosis = await run(source, options);
    this.diagnosedAt = Date.now();
    return diagnosis;
  }

  /** `scopes` are the parts to identify. */
  async identify(scopes: readonly Scope[]): Promise<Identity> {
    const machineId = this.machine?.files.quietly().text('/etc/machine-id')?.trim() || undefined;
    return {
      cluster: scopes.includes('cluster') ? await this.identifyCluster() : undefined,
      node: scopes.includes('node') && this.machine ? { name: hostname(), machineId } : undefined,
    };
  }

  private async identifyCluster(): Promise<Identity['cluster']> {
    const { client } = this;
    const uid = await client.json<KubeObject>({ path: pathOf(NAMESPACES, undefined, 'kube-system') }).then(
      ({ metadata }) => metadata.uid,
      (error) => {
        // A node's repair may be what brings the API server back.
        if (this.machine || hasStatus(error, 403)) return undefined;
        throw new InputError(reasonFor(error));
      },
    );
    return { context: client.target.context, server: addressOf(client.target), uid };
  }
}

/** The part in which `here` is not, or cannot be shown to be, where a repair was made. */
export function differenceOf({ cluster, node }: Identity, here: Identity): Scope | undefined {
  if (node && (node.name !== here.node?.name || node.machineId !== here.node.machineId)) return 'node';
  if (!cluster) return undefined;
  // On the same node, its cluster's address will do while the API server is down.
  const isByUid = cluster.uid && (here.cluster?.uid || !node);
  return (isByUid ? cluster.uid === here.cluster?.uid : cluster.server === here.cluster?.server)
    ? undefined
    : 'cluster';
}
