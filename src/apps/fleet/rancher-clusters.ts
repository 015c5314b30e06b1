import { z } from 'zod';
import { ApiError } from '../../transport/kubernetes/api-error.js';
import type { ApiClient } from '../../transport/kubernetes/client.js';
import { addressOf, type Target } from '../../transport/kubernetes/target.js';
import type { Member } from './member.js';

const text = z.string().nullish();
const CLUSTER = z.object({
  // It becomes part of a path.
  id: z.string().regex(/^[a-z0-9][a-z0-9.-]*$/i),
  name: text,
  state: text,
  transitioningMessage: text,
  conditions: z.array(z.object({ type: text, status: text, message: text })).nullish(),
});
const PAGE = z.object({ data: z.array(CLUSTER), pagination: z.object({ next: text }).nullish() });

const PAGE_SIZE = 200;
const MOST_CLUSTERS = 10_000;
const LONGEST_MESSAGE = 2000;

/** Rancher's target with the credentials that it yields, so that a login plugin runs once and not for each cluster. */
async function loggedIn(client: ApiClient): Promise<Target> {
  const { target } = client;
  const token = /^Bearer (.+)/.exec(String((await client.credentials()).headers.authorization))?.[1];
  return token && target.user.exec ? { ...target, user: { ...target.user, exec: undefined, token } } : target;
}

function memberOf(
  { id, name, state, transitioningMessage, conditions }: z.infer<typeof CLUSTER>,
  rancher: Target,
): Member {
  const complaints = (conditions ?? []).flatMap(({ type, status, message }) =>
    message && status !== 'True' && /^(?:Ready|Connected)$/.test(type ?? '') ? message.slice(0, LONGEST_MESSAGE) : [],
  );
  const message = (state !== 'active' && transitioningMessage?.slice(0, LONGEST_MESSAGE)) || undefined;
  const server = new URL(`${addressOf(rancher)}/k8s/clusters/${id}`);
  return {
    name: name || id,
    target: () => ({ ...rancher, context: name || id, server, namespace: undefined }),
    rancher: { id, state: state ?? undefined, message, complaints },
  };
}

/** Every cluster that the token may see, each reached through Rancher's proxy. Throws a `RequestError`. */
export async function rancherClusters(client: ApiClient): Promise<Member[]> {
  const rancher = await loggedIn(client);
  const members = new Map<string, Member>();
  let query: Record<string, string | number> = { limit: PAGE_SIZE };
  for (;;) {
    const page = PAGE.safeParse(await client.json({ path: '/v3/clusters', query })).data;
    if (!page) throw new ApiError(200, 'the answer is not a list of clusters');
    const known = members.size;
    for (const cluster of page.data) members.set(cluster.id, memberOf(cluster, rancher));
    const next = page.pagination?.next;
    if (!next) return [...members.values()];
    if (members.size === known) throw new ApiError(502, 'its pages repeat');
    if (members.size > MOST_CLUSTERS) throw new ApiError(502, 'it lists more than 10,000 clusters');
    // The link names whichever host Rancher believes itself to be. Only its query is used, so the token stays here.
    const asked = new URLSearchParams(next.split('?')[1]);
    query = Object.fromEntries([...asked].map(([key, value]) => [encodeURIComponent(key), value]));
  }
}
