import { setTimeout as pause } from 'node:timers/promises';
import type { KubeObject } from '../../model/objects/object-types.js';
import { METADATA, pagesOf, pathOf } from '../../sources/cluster/resources.js';
import { SECOND } from '../../text/time.js';
import { asRequestError, hasStatus, type RequestError } from '../../transport/kubernetes/api-error.js';
import type { ApiClient, ApiRequest } from '../../transport/kubernetes/client.js';
import { Dialer } from '../../transport/kubernetes/dialer.js';
import type { List } from './list.js';
import { ObjectStore, type Room } from './object-store.js';
import { backOff, type Pace } from './pace.js';
import { openWatch, type WatchEvent } from './watch-stream.js';

export const INTERRUPTIONS = ['expired', 'silent', 'denied', 'failed'] as const;
export type Interruption = (typeof INTERRUPTIONS)[number];

export interface Surroundings {
  client: ApiClient;
  env: NodeJS.ProcessEnv;
  pace: Pace;
  room: Room;
  onChange(list: List, item: unknown): void;
  onList(list: List): void;
  onInterruption(why: Interruption): void;
}

interface Versioned {
  metadata?: { resourceVersion?: string };
}

/**
 * Keeps one list up to date: it lists once, and then watches. A watch that breaks is taken up again when the objects
 * are next asked for, which is only once the server answers. Where it cannot watch, it lists each time.
 */
export class Reflector {
  private readonly store: ObjectStore;
  private readonly dialer: Dialer;
  /** What the store is up to date with; undefined if only a new list will do. */
  private version: string | undefined;
  private listedAt = 0;
  private listFailure: RequestError | undefined;
  /** Stands for the run of watches under way, so that one that was stopped can tell. */
  private following: object | undefined;
  private failures = 0;
  private retryAt = 0;

  constructor(
    readonly list: List,
    private readonly around: Surroundings,
  ) {
    this.store = new ObjectStore(list.resource, around.room);
    this.dialer = new Dialer(around.client.target, around.env);
  }

  get isWatching(): boolean {
    return this.following !== undefined;
  }

  /** The objects as they are now. It throws rather than give old ones. */
  async objects(): Promise<KubeObject[]> {
    const age = performance.now() - this.listedAt;
    if (this.isWatching && age < this.around.pace.listAnewAfter) return this.store.all();
    if (performance.now() < this.retryAt) {
      if (this.listFailure) throw this.listFailure;
      await this.listAnew();
    } else if (age >= this.around.pace.listAnewAfter || !(await this.resume())) {
      await this.listAnew();
      await this.follow();
    }
    return this.store.all();
  }

  /** Ends the watch, and keeps its place. */
  stop(): void {
    this.following = undefined;
    this.dialer.close();
  }

  discard(): void {
    this.stop();
    this.store.clear();
    this.version = undefined;
  }

  private fail(): void {
    const { firstRetry, longestRetry } = this.around.pace;
    this.retryAt = this.failures++ ? performance.now() + backOff(this.failures - 1, firstRetry, longestRetry) : 0;
  }

  private async listAnew(): Promise<void> {
    const { client, onList } = this.around;
    this.discard();
    let version: string | undefined;
    // Changes since the first page are then watched for, even if later pages had to come from a later moment.
    const json = async (call: ApiRequest): Promise<Versioned> => {
      const page = await client.json<Versioned>(call);
      version ??= page.metadata?.resourceVersion;
      return page;
    };
    try {
      for await (const items of pagesOf({ json }, this.list.resource, this.list))
        for (const item of items) this.store.put(item);
    } catch (error) {
      this.store.clear();
      this.listFailure = asRequestError(error);
      this.fail();
      throw error;
    }
    [this.version, this.listedAt, this.listFailure] = [version, performance.now(), undefined];
    onList(this.list);
  }

  private async resume(): Promise<boolean> {
    if (!this.version || !(await this.isVersionKnown())) return false;
    await this.follow();
    if (this.isWatching) await pause(this.around.pace.catchUp);
    return this.isWatching;
  }

  /** A restored etcd has gone back in time, and a watch from its future would wait in silence. */
  private async isVersionKnown(): Promise<boolean> {
    const call = { path: pathOf(this.list.resource, this.list.namespace), query: { limit: 1 }, accept: METADATA };
    const page = await this.around.client.json<Versioned>(call).catch(asRequestError);
    return !(page instanceof Error) && Number(page.metadata?.resourceVersion) >= Number(this.version);
  }

  /** Resolves once the first watch is open, or has failed. */
  private follow(): Promise<void> {
    if (!this.version || this.around.client.closed.aborted) return Promise.resolve();
    const run = {};
    this.following = run;
    return new Promise((opened) => {
      const renew = async (): Promise<void> => {
        let why: Interruption | undefined;
        while (!why && this.following === run) why = await this.watchOnce(run, opened);
        if (!why || this.following !== run) return;
        this.stop();
        if (why === 'expired' || why === 'denied') this.version = undefined;
        this.fail();
        this.around.onInterruption(why);
      };
      renew().finally(opened);
    });
  }

  /** Returns why it ended, unless the server ended it in good time. */
  private async watchOnce(run: object, opened: () => void): Promise<Interruption | undefined> {
    const { client, pace } = this.around;
    const seconds = Math.ceil((pace.watchFor * (1 + Math.random())) / SECOND);
    const began = performance.now();
    let isSilent = false;
    const giveUpAfter = (wait: number): NodeJS.Timeout =>
      setTimeout(() => {
        isSilent = true;
        if (this.following === run) this.dialer.close();
      }, wait).unref();
    let timer = giveUpAfter(client.timeout);
    let why: Interruption | undefined;
    try {
      const events = await openWatch(client, this.dialer, this.list, { version: this.version as string, seconds });
      clearTimeout(timer);
      timer = giveUpAfter(seconds * SECOND + pace.overdue);
      opened();
      for await (const event of events) {
        if (this.following !== run) break;
        this.take(event);
      }
    } catch (error) {
      why = hasStatus(error, 410) ? 'expired' : hasStatus(error, 403) ? 'denied' : 'failed';
    }
    clearTimeout(timer);
    if (isSilent) return 'silent';
    // Something in between that ends every watch at once must not be asked again at once.
    if (performance.now() - began < pace.firstRetry) return why ?? 'failed';
    if (this.following === run) this.failures = 0;
    return why;
  }

  private take({ type, object }: WatchEvent): void {
    const hasChanged = type !== 'BOOKMARK' && (type === 'DELETED' ? this.store.remove(object) : this.store.put(object));
    this.version = object.metadata.resourceVersion;
    // Leases are renewed every few seconds, and matter only when that stops. The periodic check sees that.
    if (hasChanged && this.list.resource.kind !== 'Lease') this.around.onChange(this.list, object);
  }
}
