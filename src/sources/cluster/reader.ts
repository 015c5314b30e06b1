import pLimit from 'p-limit';
import type { ClusterEntry, Sink } from '../../model/entry.js';
import { addToState } from '../../model/fill-state.js';
import { admit } from '../../model/objects/admit.js';
import { type KubeObject, qualifiedKind } from '../../model/objects/object-types.js';
import { withoutPlan } from '../../model/rancher/plan.js';
import { isRecord } from '../../model/shape.js';
import { State } from '../../model/state.js';
import type { RequestFailure } from '../../model/survey.js';
import { InputError, type Reason } from '../../text/input-error.js';
import {
  ApiError,
  asRequestError,
  ConnectionError,
  hasStatus,
  isTimeout,
  type RequestError,
} from '../../transport/kubernetes/api-error.js';
import type { Cluster } from './cluster.js';
import { type ListOptions, nameOf, type Resource } from './resources.js';

/** After this many lists have timed out, the rest would too. */
const MOST_TIMEOUTS = 4;

export const failureOf = (error: RequestError): RequestFailure =>
  error instanceof ApiError
    ? { status: error.status, code: error.reason, message: error.message.slice(0, 2000) }
    : { code: error.code, message: error.message };

export function reasonOf(error: RequestError): Reason {
  if (hasStatus(error, 403)) return { en: 'RBAC does not allow it', zh: 'RBAC 不允许读取' };
  if (hasStatus(error, 404)) return { en: 'this server does not serve it', zh: '该 API Server 不提供这种资源' };
  if (isTimeout(error))
    return { en: 'no answer in time. Try a longer --timeout', zh: '请求超时。可以加大 --timeout 再试' };
  const detail = error.message.slice(0, 300);
  return { en: `the request failed (${detail})`, zh: `请求失败（${detail}）` };
}

/** Items of a list do not say their kind, or say that they are metadata. */
export function admitItem(item: unknown, { apiVersion, kind }: Resource): KubeObject | undefined {
  const object = isRecord(item) ? admit(Object.assign(item, { apiVersion, kind })) : undefined;
  return object && withoutPlan(object);
}

export const malformedItem = (): ApiError => new ApiError(200, 'an object in the answer has fields of the wrong types');

/** Lists objects into a sink, and keeps its own view of them, from which to decide what else to ask for. */
export class Reader {
  readonly state = new State(Date.now());
  private timeouts = 0;
  private turn: Promise<void> = Promise.resolve();

  constructor(
    readonly client: Cluster,
    private readonly sink: Sink<ClusterEntry>,
    private readonly onProgress?: (source: string, objects: number) => void,
  ) {}

  /** Lists are read at the same time, but the sink gets one entry after another. */
  add(...entries: ClusterEntry[]): Promise<void> {
    const added = this.turn.then(async () => {
      for (const entry of entries) {
        addToState(this.state, entry);
        const pending = this.sink.add(entry);
        if (pending) await pending;
      }
    });
    this.turn = added.catch(() => {});
    return added;
  }

  skip(source: string, reason: Reason, isCore = false): Promise<void> {
    return this.add({ type: 'skipped', source, reason, ...(isCore && { isCore }) });
  }

  /** Calls `take` with each page. Returns what kept the list from being whole, if anything did. */
  async each(
    resource: Resource,
    options: ListOptions,
    take: (objects: KubeObject[]) => unknown,
  ): Promise<RequestError | undefined> {
    if (this.timeouts >= MOST_TIMEOUTS) return new ConnectionError('ETIMEDOUT', 'no answer in time');
    let isWhole = true;
    try {
      for await (const items of this.client.pages(resource, options)) {
        const objects = items.flatMap((item) => admitItem(item, resource) ?? []);
        isWhole &&= objects.length === items.length;
        await take(objects);
        this.onProgress?.(nameOf(resource), this.state.size);
      }
      return isWhole ? undefined : malformedItem();
    } catch (error) {
      if (isTimeout(error)) this.timeouts++;
      if (!(error instanceof InputError) || !this.state.isFull) return asRequestError(error);
      return new ConnectionError('E2BIG', 'there are more than 500,000 objects; give one namespace at a time, with -n');
    }
  }

  addObjects(objects: readonly KubeObject[]): Promise<void> {
    return this.add(...objects.map((object) => ({ type: 'object' as const, object })));
  }

  /** Adds every object of a kind, and then that the kind is known in full. */
  async list(resource: Resource, options: ListOptions): Promise<RequestError | undefined> {
    const error = await this.each(resource, options, (objects) => this.addObjects(objects));
    const namespace = resource.isNamespaced ? options.namespace : undefined;
    if (!error) await this.add({ type: 'listed', kind: qualifiedKind(resource), ...(namespace && { namespace }) });
    return error;
  }
}

/** Maps with a bounded number under way at once, and keeps the order. */
export const inTurns = <T, R>(items: readonly T[], most: number, work: (item: T) => Promise<R>): Promise<R[]> =>
  pLimit(most).map(items, (item) => work(item));
