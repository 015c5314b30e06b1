import { ApiError, hasStatus } from '../../transport/kubernetes/api-error.js';
import type { ApiRequest } from '../../transport/kubernetes/client.js';

/** A kind of object, and where the API serves it. */
export interface Resource {
  kind: string;
  /** As `v1` or `apps/v1`. */
  apiVersion: string;
  plural: string;
  isNamespaced: boolean;
  shortNames?: string[] | undefined;
}

export const groupOf = ({ apiVersion }: Pick<Resource, 'apiVersion'>): string =>
  apiVersion.includes('/') ? (apiVersion.split('/')[0] as string) : '';

/** As kubectl and RBAC name it: `pods`, `deployments.apps`. */
export const nameOf = (resource: Resource): string => [resource.plural, groupOf(resource)].filter(Boolean).join('.');

export function pathOf({ apiVersion, plural, isNamespaced }: Resource, namespace?: string, name?: string): string {
  const scope = isNamespaced && namespace ? ['namespaces', namespace] : [];
  const parts = [apiVersion.includes('/') ? 'apis' : 'api', ...apiVersion.split('/'), ...scope, plural, name ?? []];
  return `/${parts.flat().map(encodeURIComponent).join('/')}`;
}

export interface ListOptions {
  namespace?: string | undefined;
  /** Asks the server to leave out all but metadata. It needs the same rights. */
  isMetadataOnly?: boolean | undefined;
  fieldSelector?: string | undefined;
  labelSelector?: string | undefined;
  pageSize?: number | undefined;
}

interface Page {
  metadata?: { continue?: string };
  items?: unknown;
}

export const METADATA = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
export const PAGE_SIZE = 500;
const MOST_RESTARTS = 2;

/** The objects of a list, a page at a time. If its token expires, some may come twice; none that lasts is left out. */
export async function* pagesOf(
  client: { json(request: ApiRequest): Promise<unknown> },
  resource: Resource,
  options: ListOptions = {},
): AsyncGenerator<unknown[]> {
  const { namespace, isMetadataOnly, fieldSelector, labelSelector, pageSize: limit = PAGE_SIZE } = options;
  const [path, accept] = [pathOf(resource, namespace), isMetadataOnly ? METADATA : undefined];
  let token: string | undefined;
  for (let restarts = 0; ; ) {
    let page: Page;
    try {
      const query = { limit, fieldSelector, labelSelector, continue: token };
      page = (await client.json({ path, accept, query })) as Page;
    } catch (error) {
      if (!token || !hasStatus(error, 410)) throw error;
      const offered = (error as ApiError).continueToken;
      if ((!offered || offered === token) && restarts++ >= MOST_RESTARTS) throw error;
      token = offered === token ? undefined : offered || undefined;
      continue;
    }
    const next = page.metadata?.continue;
    if ((page.items !== null && !Array.isArray(page.items)) || (next && next === token))
      throw new ApiError(200, 'the answer is not a list of the Kubernetes API');
    yield page.items ?? [];
    if (!next) return;
    token = next;
  }
}
