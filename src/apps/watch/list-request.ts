import { CHECKED_KINDS } from '../../sources/cluster/checked-kinds.js';
import { groupOf, type ListOptions, type Resource } from '../../sources/cluster/resources.js';
import type { ApiRequest } from '../../transport/kubernetes/client.js';

/** The objects of one kind that the checks ask for. */
export interface List extends Pick<ListOptions, 'namespace' | 'fieldSelector' | 'isMetadataOnly' | 'pageSize'> {
  resource: Resource;
}

export interface ListRequest {
  /** The same for each page of one list. */
  key: string;
  apiVersion: string;
  /** Undefined for a kind that is only searched for stuck objects. */
  list: List | undefined;
}

const COLLECTION = /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:\/namespaces\/([^/]+))?\/([^/]+)$/;

/** Undefined for a request that is not for a page of a list. */
export function listRequestOf({ path, query, accept }: ApiRequest): ListRequest | undefined {
  const [, core, grouped, namespace, plural] = COLLECTION.exec(path) ?? [];
  const apiVersion = core ?? grouped;
  if (!apiVersion || !query?.limit) return undefined;
  const kind = CHECKED_KINDS.find((one) => one.plural === plural && groupOf(one) === groupOf({ apiVersion }));
  const fieldSelector = query.fieldSelector?.toString();
  const isMetadataOnly = accept !== undefined;
  return {
    key: `${path} ${fieldSelector ?? ''} ${isMetadataOnly}`,
    apiVersion,
    list: kind && {
      resource: { ...kind, apiVersion },
      namespace,
      fieldSelector,
      isMetadataOnly,
      pageSize: Number(query.limit),
    },
  };
}
