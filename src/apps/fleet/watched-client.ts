import type { Socket } from 'node:net';
import { MINUTE } from '../../text/time.js';
import { type Answer, ApiClient, type ApiRequest } from '../../transport/kubernetes/client.js';
import type { Credentials } from '../../transport/kubernetes/credentials.js';
import { Dialer } from '../../transport/kubernetes/dialer.js';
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

class CountingDialer extends Dialer {
  private readonly opened: Socket[] = [];

  get bytesRead(): number {
    return this.opened.reduce((sum, socket) => sum + (socket.bytesRead || 0), 0);
  }

  override async connect(credentials: Credentials): Promise<Socket> {
    const socket = await super.connect(credentials);
    this.opened.push(socket);
    return socket;
  }
}

export interface Watch {
  /** How long the cluster may send nothing while it owes an answer, in milliseconds. */
  silence: number;
  seat: Seat;
  objectsHeld: () => number;
  env: NodeJS.ProcessEnv;
}

/** Gives up on a whole cluster after one silence, where a plain client would wait anew for each request. */
export class WatchedClient extends ApiClient {
  override readonly dialer: CountingDialer;
  hasFallenSilent = false;
  private owed = 0;
  private silentFor = 0;

  constructor(
    target: Target,
    private readonly watch: Watch,
  ) {
    super(target, {
      env: watch.env,
      timeout: Math.max(LONGEST_REQUEST, 2 * watch.silence),
      concurrency: REQUESTS_AT_ONCE,
    });
    this.dialer = new CountingDialer(target, watch.env);
  }

  /** Starts the watch. A login through a plugin may take long, and is not the cluster's doing. */
  async start(): Promise<void> {
    await this.credentials();
    let [before, heard] = [performance.now(), 0];
    const timer = setInterval(() => {
      const [now, bytes] = [performance.now(), this.dialer.bytesRead];
      this.silentFor = bytes === heard ? this.silentFor + Math.min(now - before, LONGEST_TICK) : 0;
      [before, heard] = [now, bytes];
      if (this.silentFor >= LEND_AFTER) this.watch.seat.lend(this.watch.objectsHeld());
      if (!this.owed || this.silentFor < this.watch.silence) return;
      this.hasFallenSilent = true;
      this.close();
    }, TICK);
    this.closed.addEventListener('abort', () => clearInterval(timer));
  }

  override async send(call: ApiRequest): Promise<Answer> {
    // A request with a limit of its own is passed on to a kubelet, whose silence is not the cluster's.
    const { timeout } = call;
    const weight = timeout ? 0 : 1;
    if (!this.owed) this.silentFor = 0;
    this.owed += weight;
    try {
      return await super.send(timeout ? { ...call, timeout: Math.min(timeout, this.watch.silence) } : call);
    } finally {
      this.owed -= weight;
      if (!this.closed.aborted) await this.watch.seat.take();
    }
  }
}
