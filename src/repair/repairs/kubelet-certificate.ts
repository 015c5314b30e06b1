import { covers, dialledNames, kubeletCertificateOf, misnamedKubelet } from '../../model/host/certificates.js';
import type { Finding } from '../../model/report/report.js';
import type { State } from '../../model/state.js';
import { approveFor, reissueForKubelet, wrongMachine } from '../certificates/kubelet-serving.js';
import { elsewhere } from '../certificates/refusals.js';
import { ownHost } from '../own-host.js';
import { isPlan, type Offer, type Refusal, type Repair } from '../plan.js';
import { inRancherContainer } from './off-node.js';

const nodesOf = ({ subjects }: Finding): string[] =>
  subjects.flatMap(({ kind, name }) => (kind === 'Node' ? name : []));

/** This kubelet serves a right certificate, and the API server, asked just now, was shown a wrong one. */
function answeredByAnother(state: State): Refusal | undefined {
  const [host, { probes }] = [ownHost(state), state];
  const served = host && kubeletCertificateOf(host);
  if (!host || !served?.servedAt) return undefined;
  const name = dialledNames(host, state).find((one) => covers(served, one));
  const failure = probes.find((one) => one.of === 'kubelet' && one.node === host.name)?.failure;
  if (!name || !/certificate is (?:not )?valid for|cannot validate certificate/.test(failure?.message ?? ''))
    return undefined;
  const reason = {
    en: `This kubelet serves a certificate that is right for ${name}, yet the API server is shown another when it dials that name.`,
    zh: `本机 kubelet 出示的证书对 ${name} 是正确的，但 API Server 访问这个名称时看到的是另一张证书。`,
  };
  return wrongMachine(reason, name);
}

export const kubeletCertificate: Repair = {
  ids: ['tls/kubelet-name-mismatch'],
  decline: ({ state }) => answeredByAnother(state),
  async plan({ finding, state, site }) {
    const [host, { machine }] = [ownHost(state), site];
    if (!host || !machine || !misnamedKubelet(host, state).length)
      return answeredByAnother(state) ?? elsewhere(finding.id);
    if (host.distro === 'rancher-docker') return inRancherContainer(finding.id);
    return reissueForKubelet(host, machine, state, site);
  },
};

export const pendingKubeletRequest: Repair = {
  ids: ['tls/kubelet-csr-pending'],
  async plan({ finding, state, site }) {
    const isFailing = (node: string): boolean =>
      state.probes.some((one) => one.of === 'kubelet' && one.node === node && one.failure);
    const offers: Offer[] = [];
    for (const node of nodesOf(finding).filter(isFailing).sort()) offers.push(...(await approveFor(node, state, site)));
    const [plans, refusals] = [offers.filter(isPlan), offers.filter((offer) => !isPlan(offer))];
    const [first] = plans;
    if (!first) return refusals;
    const summary = {
      en: 'These kubelets ask the cluster for their serving certificates, and nothing approves such requests by itself. Approve the newest of each.',
      zh: '这些 kubelet 会向集群申请服务端证书，而这类申请不会被自动批准。批准每个节点最新的一次申请。',
    };
    const all = {
      ...first,
      summary,
      steps: plans.flatMap(({ steps }) => steps),
      expects: plans.flatMap(({ expects = [] }) => expects),
    };
    return [{ ...(plans.length > 1 ? all : first), isPartial: refusals.length > 0 }, ...refusals];
  },
};
