import { validityOf } from '../../model/certificate-dates.js';
import {
  covers,
  dialledNames,
  isKubeletVerified,
  kubeletCertificateOf,
  observationOnKubelet,
} from '../../model/host/certificates.js';
import type { Host } from '../../model/host/host.js';
import type { Observation } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { formatTime } from '../../text/time.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'tls/kubelet-certificate-unfit',
  kind: 'risk',
  messages: [],
  subjects: ['Node'],
  needs: ['Node', 'hosts'],
  inspectHost: unverifiedKubelet,
  observes: ['certificate', 'names', 'notAfter', 'verifier'],
  title: {
    en: "The kubelet's certificate[[ on {node}]] has expired or is for another name, but is not seen to be verified",
    zh: '节点[[ {node} ]]的 kubelet 证书已过期或名称不符，但未发现有谁校验它',
  },
  explanation: [
    {
      en: "The kubelet serves a certificate[[ for {names}]][[ that ended at {notAfter}]]. kubeadm's API server does not verify kubelets, so logs and exec still work. A client that does verify it fails, and so will the API server once it is given --kubelet-certificate-authority.",
      zh: 'kubelet 的服务端证书[[签给的是 {names}]][[，已于 {notAfter} 过期]]。kubeadm 的 API Server 默认不校验 kubelet，所以日志和 exec 不受影响；会校验它的客户端则连不上，API Server 加上 --kubelet-certificate-authority 之后也一样。',
    },
    {
      en: 'This node runs no API server, so whether yours has that flag could not be seen.',
      zh: '本节点没有运行 API Server，无法得知你的集群是否设置了该参数。',
      when: 'verifier=unknown',
    },
  ],
  check: [
    {
      where: 'node',
      why: { en: "Show the certificate's names and end date.", zh: '查看证书的名称和到期时间。' },
      run: 'date -u\nopenssl x509 -noout -subject -enddate -ext subjectAltName -in {certificate|/var/lib/kubelet/pki/kubelet.crt}',
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: "If it is the kubelet's own self-signed certificate, move it and its key aside, both together, and restart: the kubelet makes a new one.",
        zh: '如果是 kubelet 自签名的证书，把证书和私钥一起移走（不能只移一个）后重启，kubelet 会重新生成。',
      },
      run: 'mv /var/lib/kubelet/pki/kubelet.crt /var/lib/kubelet/pki/kubelet.key "$(mktemp -d /var/lib/kubelet/pki.XXXXXX)" && systemctl restart kubelet',
      only: ['kubeadm'],
    },
  ],
  references: ['https://github.com/kubernetes/kubernetes/blob/master/cmd/kubelet/app/server.go'],
});

/** The default certificate has no address, and that alone is normal. */
function unverifiedKubelet(host: Host, state: State): Observation[] {
  const certificate = kubeletCertificateOf(host);
  if (!certificate || isKubeletVerified(host) === true) return [];
  const verifier = isKubeletVerified(host) === false ? 'none' : 'unknown';
  const notAfter = formatTime(certificate.notAfter);
  if (validityOf(certificate, host.time) === 'expired')
    return [observationOnKubelet(host, certificate, `ended at ${notAfter}`, { notAfter, verifier })];
  if ([host.name, ...dialledNames(host, state)].some((name) => covers(certificate, name))) return [];
  const problem = `is valid for ${certificate.names.join(', ') || 'no name'}, not ${host.name}`;
  return [observationOnKubelet(host, certificate, problem, { verifier })];
}

export const examples: Examples = { match: [], ignore: [] };
