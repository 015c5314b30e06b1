import { type ApiClient, type ApiRequest, jsonOf } from '../../transport/kubernetes/client.js';
import { type ListOptions, pagesOf, type Resource } from './resources.js';

type Requests = Pick<ApiClient, 'target' | 'now' | 'closed' | 'dialer' | 'credentials' | 'send' | 'json'>;

/** What reading needs of a cluster. The answers may come from its server, or from what is kept of it. */
export interface Cluster extends Requests {
  /** The items of a list, a page at a time. */
  pages(resource: Resource, options: ListOptions): AsyncIterable<unknown[]>;
}

/** The cluster that a client speaks to. `own` answers requests or lists in the client's place. */
export function clusterOf(client: ApiClient, own: Partial<Pick<Cluster, 'send' | 'pages'>> = {}): Cluster {
  const send = own.send ?? ((call) => client.send(call));
  const json = async <T>(call: ApiRequest): Promise<T> => jsonOf<T>(await send(call));
  return {
    target: client.target,
    closed: client.closed,
    dialer: client.dialer,
    get now() {
      return client.now;
    },
    credentials: () => client.credentials(),
    send,
    json,
    pages: own.pages ?? ((resource, options) => pagesOf({ json }, resource, options)),
  };
}
