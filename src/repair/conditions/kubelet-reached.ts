import type { ConditionKind } from './kind.js';

/** A kubelet that is down, or serves no certificate, also ends a finding about its certificate. */
export const kubeletReached: ConditionKind<{ is: 'kubelet-reached'; node: string }> = {
  name: 'kubelet-reached',
  describe: ({ node }) => ({
    en: `the API server reaches the kubelet of ${node}`,
    zh: `API Server 能连上 ${node} 的 kubelet`,
  }),
  async obstacle({ node }, { client }) {
    await client.send({ path: `/api/v1/nodes/${encodeURIComponent(node)}/proxy/healthz` });
    return undefined;
  },
};
