import { type Cluster, clusterOf } from '../../sources/cluster/cluster.js';
import { MINUTE } from '../../text/time.js';
import { type Answer, ApiClient, type ApiRequest } from '../../transport/kubernetes/client.js';
import type { Target } from '../../transport/kubernetes/target.js';
import type { Seat } from './seats.js';

const TICK = 50;
/** Time that we spend on another cluster is not this one's silence, so a late tick counts for no more than this. */
const LONGEST_TICK = 200;
const LEND_AFTER = 250;
/** Ends an answer that trickles for ever. */
const LONGEST_REQUEST = 2 * MINUTE;
/** Enough to ask every kubelet at once, so that those behind a firewall cost one timeout between them. */
const REQUESTS_AT_ONCE = 24;

export interface Watch {
  /** How long the cluster may send nothing while it owes an answer, in milliseconds. */
  silence: number;
  seat: Seat;
  objectsHeld: () => number;
  env: NodeJS.ProcessEnv;
}

/** Gives up on a whole cluster after one silence, where a plain client would wait anew for each request. */
export class WatchedClient {
  readonly cluster: Cluster;
  private readonly client: ApiClient;
  hasFallenSilent = false;
  private owed = 0;
  private silentFor = 0;

  constructor(
    target: Target,
    private readonly watch: Watch,
  ) {
    this.client = new ApiClient(target, {
      env: watch.env,
      timeout: Math.max(LONGEST_REQUEST, 2 * watch.silence),
      concurrency: REQUESTS_AT_ONCE,
    });
    this.cluster = clusterOf(this.client, { send: (call) => this.send(call) });
  }

  close(): void {
    this.client.close();
  }

  /** Starts the watch. A login through a plugin may take long, and is not the cluster's doing. */
  async start(): Promise<void> {
    await this.client.credentials();
    let [before, heard] = [performance.now(), 0];
    const timer = setInterval(() => {
      const [now, bytes] = [performance.now(), this.client.dialer.bytesRead];
      this.silentFor = bytes === heard ? this.silentFor + Math.min(now - before, LONGEST_TICK) : 0;
      [before, heard] = [now, bytes];
      if (this.silentFor >= LEND_AFTER) this.watch.seat.lend(this.watch.objectsHeld());
      if (!this.owed || this.silentFor < this.watch.silence) return;
      this.hasFallenSilent = true;
      this.close();
    }, TICK);
    this.client.closed.addEventListener('abort', () => clearInterval(timer));
  }

  private async send(call: ApiRequest): Promise<Answer> {
    // A request with a limit of its own is passed on to a kubelet, whose silence is not the cluster's.
    const { timeout } = call;
    const weight = timeout ? 0 : 1;
    if (!this.owed) this.silentFor = 0;
    this.owed += weight;
    try {
      return await this.client.send(timeout ? { ...call, timeout: Math.min(timeout, this.watch.silence) } : call);
    } finally {
      this.owed -= weight;
      if (!this.client.closed.aborted) await this.watch.seat.take();
    }
  }
}
