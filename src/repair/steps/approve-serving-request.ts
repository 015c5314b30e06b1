import { setTimeout as pause } from 'node:timers/promises';
import { SECOND } from '../../text/time.js';
import { APPROVAL_STAYS, approve, flawOf, isPending, newestRequestOf } from '../certificates/serving-request.js';
import { Changed, NotYet } from '../run/halt.js';
import type { StepBase, StepKind } from './kind.js';

/** Approves a kubelet's newest request, whatever it is called: the kubelet makes another whenever it restarts. */
export interface ApproveServingRequest extends StepBase {
  kind: 'approve-serving-request';
  node: string;
  /** All that it may ask for. */
  names: string[];
  /** The uid of a request that was settled before the plan, and so is not the one to wait for. */
  settled?: string | undefined;
}

const LONGEST_WAIT = 90 * SECOND;

export const approveServingRequest: StepKind<ApproveServingRequest> = {
  name: 'approve-serving-request',
  scope: 'cluster',
  describe: ({ node, names }) => ({
    text: {
      en: `Approve the kubelet-serving request of ${node}, provided that it comes from that kubelet and names only ${names.join(', ')}`,
      zh: `批准 ${node} 的 kubelet-serving CSR，前提是它来自该 kubelet，且只包含 ${names.join('、')}`,
    },
    lost: APPROVAL_STAYS,
  }),
  isDone: async () => false,
  async apply({ node, names, settled }, { site }) {
    for (const deadline = Date.now() + LONGEST_WAIT; Date.now() < deadline; await pause(SECOND / 2)) {
      const csr = await newestRequestOf(node, site);
      if (!csr || csr.metadata.uid === settled) continue;
      const flaw = await flawOf(csr, node, names);
      if (flaw) throw new Changed(flaw);
      if (csr.status?.conditions?.some(({ type }) => type === 'Denied'))
        throw new Changed({
          en: `Someone has denied ${csr.metadata.name}.`,
          zh: `${csr.metadata.name} 已被他人拒绝。`,
        });
      if (!isPending(csr) || (await approve(csr, site))) return;
    }
    throw new NotYet({
      en: `The kubelet of ${node} has made no request yet.`,
      zh: `${node} 的 kubelet 还没有提交 CSR。`,
    });
  },
  undoing: () => undefined,
};
