import { ApiError, asRequestError, hasStatus } from '../../transport/kubernetes/api-error.js';
import type { Cluster } from './cluster.js';
import { nameOf, type Resource } from './resources.js';

export interface Discovery {
  /** All that can be listed, each in its preferred version. */
  resources: Resource[];
  /** Versions of groups that are registered and do not answer. */
  stale: string[];
}

interface AggregatedResource {
  resource: string;
  responseKind?: { kind?: string };
  scope?: string;
  verbs?: string[];
  shortNames?: string[];
}

/** `items` is the aggregated form, from Kubernetes 1.26; `versions` and `groups` are the older one. */
interface Root {
  items?: {
    metadata?: { name?: string };
    versions?: { version: string; freshness?: string; resources?: AggregatedResource[] }[];
  }[];
  versions?: string[];
  groups?: { versions?: { groupVersion: string }[] }[];
}

interface ResourceList {
  resources?: { name: string; kind: string; namespaced: boolean; verbs?: string[]; shortNames?: string[] }[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

function fromAggregated(groups: NonNullable<Root['items']>): Discovery[] {
  return groups.flatMap(({ metadata, versions }) =>
    (versions ?? []).map(({ version, freshness, resources }) => {
      const apiVersion = metadata?.name ? `${metadata.name}/${version}` : version;
      if (freshness === 'Stale') return { resources: [], stale: [apiVersion] };
      const listable = (resources ?? []).flatMap(({ resource: plural, responseKind, scope, verbs, shortNames }) =>
        verbs?.includes('list') && responseKind?.kind
          ? { kind: responseKind.kind, apiVersion, plural, isNamespaced: scope === 'Namespaced', shortNames }
          : [],
      );
      return { resources: listable, stale: [] };
    }),
  );
}

type Asked = Pick<Cluster, 'json'>;

async function askVersion(client: Asked, root: string, apiVersion: string): Promise<Discovery> {
  try {
    const { resources = [] } = await client.json<ResourceList>({ path: `${root}/${encodeURI(apiVersion)}` });
    const listable = resources.flatMap(({ name: plural, kind, namespaced: isNamespaced, verbs, shortNames }) =>
      verbs?.includes('list') && !plural.includes('/') ? { kind, apiVersion, plural, isNamespaced, shortNames } : [],
    );
    return { resources: listable, stale: [] };
  } catch (error) {
    return { resources: [], stale: hasStatus(asRequestError(error), 404) ? [] : [apiVersion] };
  }
}

async function askRoot(client: Asked, path: string): Promise<Discovery[]> {
  const { items, versions, groups } = await client.json<Root>({ path, accept: AGGREGATED });
  if (Array.isArray(items)) return fromAggregated(items);
  const served = versions ?? groups?.flatMap((group) => group.versions?.map((one) => one.groupVersion) ?? []);
  if (!Array.isArray(served)) throw new ApiError(200, 'the answer is JSON, but not from a Kubernetes API');
  return Promise.all(served.map((apiVersion) => askVersion(client, path, apiVersion)));
}

/** What the server serves. */
export async function discover(client: Asked): Promise<Discovery> {
  // One after the other: the first request is also the test of whether the server can be reached at all.
  const versions = [...(await askRoot(client, '/api')), ...(await askRoot(client, '/apis'))];
  const preferred = new Map<string, Resource>();
  for (const resource of versions.flatMap(({ resources }) => resources))
    if (!preferred.has(nameOf(resource))) preferred.set(nameOf(resource), resource);
  return { resources: [...preferred.values()], stale: versions.flatMap(({ stale }) => stale) };
}
