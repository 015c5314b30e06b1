import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { KubeObject } from '../../model/objects/object-types.js';
import { type Answer, ApiClient, type ApiRequest } from '../../transport/kubernetes/client.js';
import type { Credentials } from '../../transport/kubernetes/credentials.js';
import type { Dialer } from '../../transport/kubernetes/dialer.js';
import { type List, listRequestOf } from './list-request.js';
import type { Mirror } from './mirror.js';

/**
 * The client of one check. It answers lists from the mirror, so that the reading of `kubevet cluster` runs unchanged.
 * Closing it closes the check's connections: the next one shakes hands anew, and sees a certificate that has expired.
 */
export class MirroredClient extends ApiClient {
  override readonly dialer: Dialer;
  private readonly snapshots = new Map<string, KubeObject[]>();

  constructor(private readonly mirror: Mirror) {
    super(mirror.client.target, { signal: mirror.client.closed });
    this.dialer = mirror.client.dialer;
  }

  override get now(): number {
    return this.mirror.client.now;
  }

  override credentials(): Promise<Credentials> {
    return this.mirror.client.credentials();
  }

  /** A check's first request is its test of whether the server can be reached. */
  override send(call: ApiRequest): Promise<Answer> {
    return call.path === '/api' ? this.mirror.client.send(call) : this.mirror.recentAnswer(call);
  }

  override async json<T>(call: ApiRequest): Promise<T> {
    const { client, searches } = this.mirror;
    const request = listRequestOf(call);
    if (!request) return super.json(call);
    const { key, list } = request;
    return (await (list ? this.page(call, key, list) : searches.page(call, request, () => client.json(call)))) as T;
  }

  private async page({ query }: ApiRequest, key: string, list: List): Promise<object> {
    const from = Number(query?.continue ?? 0);
    const to = from + Number(query?.limit);
    if (from) await letOthersRun();
    else this.snapshots.set(key, await this.mirror.objectsOf(key, list));
    const objects = this.snapshots.get(key) ?? [];
    return { items: objects.slice(from, to), metadata: { continue: to < objects.length ? String(to) : '' } };
  }
}
