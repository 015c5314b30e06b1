import { asRequestError, hasStatus, type RequestError } from '../../transport/kubernetes/api-error.js';
import type { Pace } from './pace.js';

interface Search {
  apiVersion: string;
  /** When it was last read to its end, or refused; undefined if it is to be read again. */
  at: number | undefined;
  refusal?: RequestError | undefined;
  wasEverRead: boolean;
}

/**
 * The kinds that are listed only to find objects that are stuck in deletion or orphaned. There may be hundreds, so they
 * are not watched: one that had no such object is taken to have none until a namespace is deleted, or some minutes pass.
 */
export class Searches {
  /** Those that could be read before, and could not in this check. */
  readonly lost = new Set<string>();
  private readonly searches = new Map<string, Search>();
  private deletionAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly pace: Pace) {}

  noteDeletion(): void {
    this.deletionAt = performance.now();
  }

  /** What was found may be gone by the next check. */
  noteFindIn(apiVersion: string): void {
    for (const search of this.searches.values())
      if (search.apiVersion === apiVersion && !search.refusal) search.at = undefined;
  }

  async *pages(key: string, apiVersion: string, live: AsyncIterable<unknown[]>): AsyncGenerator<unknown[]> {
    const search = this.searches.get(key) ?? { apiVersion, at: undefined, wasEverRead: false };
    this.searches.set(key, search);
    if (this.stillHolds(search)) {
      if (search.refusal) throw search.refusal;
      return;
    }
    const at = performance.now();
    try {
      yield* live;
      Object.assign(search, { at, refusal: undefined, wasEverRead: true });
      this.lost.delete(key);
    } catch (error) {
      const isRefusal = hasStatus(error, 403, 404, 405) && !search.wasEverRead;
      Object.assign(search, { at: isRefusal ? at : undefined, refusal: isRefusal ? asRequestError(error) : undefined });
      if (search.wasEverRead && !hasStatus(error, 404)) this.lost.add(key);
      throw error;
    }
  }

  private stillHolds({ at, refusal }: Search): boolean {
    if (at === undefined) return false;
    const age = performance.now() - at;
    return age < (refusal || at > this.deletionAt ? this.pace.search : this.pace.interval / 2);
  }
}
