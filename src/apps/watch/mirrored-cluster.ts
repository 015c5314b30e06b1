import { setImmediate as letOthersRun } from 'node:timers/promises';
import { CHECKED_KINDS } from '../../sources/cluster/checked-kinds.js';
import { type Cluster, clusterOf } from '../../sources/cluster/cluster.js';
import {
  type ListOptions,
  nameOf,
  PAGE_SIZE,
  pagesOf,
  pathOf,
  type Resource,
} from '../../sources/cluster/resources.js';
import type { Mirror } from './mirror.js';

const WATCHED = new Set(CHECKED_KINDS.map(nameOf));

async function* pagesIn(mirror: Mirror, resource: Resource, options: ListOptions): AsyncGenerator<unknown[]> {
  const { namespace, fieldSelector = '', isMetadataOnly = false, pageSize = PAGE_SIZE } = options;
  const key = `${pathOf(resource, namespace)} ${fieldSelector} ${isMetadataOnly}`;
  // Any other kind is only searched for stuck objects.
  if (!WATCHED.has(nameOf(resource)))
    return yield* mirror.searches.pages(key, resource.apiVersion, pagesOf(mirror.client, resource, options));
  const objects = await mirror.objectsOf(key, { ...options, resource });
  for (let from = 0; from < objects.length; from += pageSize) {
    if (from) await letOthersRun();
    yield objects.slice(from, from + pageSize);
  }
}

/** The cluster as the mirror has it, so that the reading of `kubevet cluster` runs unchanged. */
export const mirroredCluster = (mirror: Mirror): Cluster =>
  clusterOf(mirror.client, {
    // A check's first request is its test of whether the server can be reached.
    send: (call) => (call.path === '/api' ? mirror.client.send(call) : mirror.recentAnswer(call)),
    pages: (resource, options) => pagesIn(mirror, resource, options),
  });
