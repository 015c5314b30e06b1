import { blockingWebhooks, isWebhookRemoved } from '../../model/cluster/webhooks.js';
import { WEBHOOKS } from '../../model/needs.js';
import { defineRule, type Examples } from '../rule.js';
import { inTurn, newFile, REMOVE_RANCHER_WEBHOOKS, unbroken } from '../shell.js';

export default defineRule({
  id: 'rancher/webhook-unavailable',
  kind: 'cause',
  messages: [
    'failed calling webhook "<rancher.cattle.io|rancherauth.cattle.io>',
    { match: 'https://rancher-webhook.cattle-system.svc', with: ['Post '] },
    'service "rancher-webhook" not found',
    'no endpoints available for service "rancher-webhook"',
  ],
  beats: [
    'api/webhook-unavailable',
    'tls/certificate-expired',
    'tls/unknown-authority',
    'network/service-without-endpoints',
    'network/service-ip-unreachable',
  ],
  details: ['calling webhook "{webhook}"', 'is after {notAfter}'],
  explains: {
    cluster: [
      'api/namespace-terminating',
      'api/finalizer-stuck',
      'rancher/impersonation-failed',
      'rancher/cluster-agent-disconnected',
      'workload/rollout-stalled',
      'rancher/system-chart-failed',
    ],
  },
  needs: WEBHOOKS,
  inspect: (state) => blockingWebhooks('rancher', state),
  isOver: ({ facts }, state) => isWebhookRemoved(facts.webhook, state),
  observes: ['serviceIs'],
  title: { en: 'rancher-webhook does not answer, and blocks changes', zh: 'rancher-webhook 不可用，导致变更被拒绝' },
  explanation: [
    {
      en: "The API server must ask rancher-webhook[[ ({webhook})]] before it changes namespaces, Secrets or Rancher's objects, and refuses when it cannot. After a cluster is removed from Rancher, the configurations often outlive the service. Otherwise its pod is down or unreachable, or, up to Rancher 2.6.2, its certificate has expired[[ ({notAfter})]].",
      zh: '修改命名空间、Secret 或 Rancher 的对象之前，API Server 必须先询问 rancher-webhook[[（{webhook}）]]，问不到就拒绝。集群从 Rancher 移除后，常出现服务已删除而 webhook 配置还在的情况。此外也可能是 Pod 没起来、网络不通，或（Rancher 2.6.2 及更早）证书已过期[[（{notAfter}）]]。',
    },
    { en: 'Here the service is gone.', zh: '这里的情况是 Service 已经不存在。', when: 'serviceIs=gone' },
    {
      en: 'Here the service is there, and has no ready pod.',
      zh: '这里的情况是 Service 还在，但没有就绪的 Pod。',
      when: 'serviceIs=down',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'See whether the service is gone or only unwell.', zh: '确认服务是已经不存在，还是只是不健康。' },
      run: 'kubectl -n cattle-system get service rancher-webhook\nkubectl -n cattle-system get pods -l app=rancher-webhook -o wide',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: "Only if the service is gone: save and remove the leftover configurations. A new rancher-webhook creates them again. Until then, Rancher's admission checks are off.",
        zh: '仅当服务已不存在时：备份并删除残留的 webhook 配置。rancher-webhook 重新部署后会自动重建。在此之前，Rancher 的准入校验不生效。',
      },
      run: REMOVE_RANCHER_WEBHOOKS,
      when: '!serviceIs=down',
    },
    {
      where: 'cluster',
      why: {
        en: 'Only if the error says that the certificate expired: save and remove it and the mutating configuration, and restart the webhook, which makes both anew.',
        zh: '仅当报错是证书过期时：备份并删除该证书和 mutating 配置，再重启 webhook，两者都会重新生成。',
      },
      run: unbroken(
        inTurn(
          `kubectl -n cattle-system get secret/cattle-webhook-tls mutatingwebhookconfiguration/rancher.cattle.io --ignore-not-found -o yaml > ${newFile('rancher-webhook.yaml')}`,
          'kubectl -n cattle-system delete secret cattle-webhook-tls --ignore-not-found',
          'kubectl delete mutatingwebhookconfiguration rancher.cattle.io --ignore-not-found',
          'kubectl -n cattle-system rollout restart deployment rancher-webhook',
        ),
      ),
      when: '!serviceIs',
    },
    {
      where: 'cluster',
      why: {
        en: "If the pod is Ready and calls time out, let the control plane reach the pod's port, 9443.",
        zh: '如果 Pod 已 Ready 而调用超时，请放通控制平面到该 Pod 9443 端口的访问。',
      },
      when: '!serviceIs',
    },
  ],
  avoid: [
    {
      en: 'Do not leave a cluster that Rancher manages without these webhooks: they stop users from raising their own rights.',
      zh: 'Rancher 仍在管理的集群不能长期缺少这些 webhook：它们负责防止用户自行提权。',
    },
  ],
  references: [
    'https://github.com/rancher/webhook/blob/main/pkg/server/server.go',
    'https://github.com/kubernetes/apiserver/blob/master/pkg/admission/plugin/webhook/validating/dispatcher.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Error from server (InternalError): Internal error occurred: failed calling webhook "rancher.cattle.io.namespaces": failed to call webhook: Post "https://rancher-webhook.cattle-system.svc:443/v1/webhook/validation/namespaces?timeout=10s": service "rancher-webhook" not found',
      facts: { webhook: 'rancher.cattle.io.namespaces' },
      command: 'get service rancher-webhook',
    },
  ],
  ignore: ['admission webhook "rancher.cattle.io.namespaces" denied the request: Unauthorized'],
};
