import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'tls/legacy-common-name',
  kind: 'cause',
  messages: ['certificate relies on legacy Common Name', 'use SANs <instead|or temporarily enable>'],
  beats: ['image/registry-untrusted', 'api/webhook-unavailable'],
  details: [
    '{certificate}.crt',
    'notAfter={notAfter}',
    'https://{server:text}/ ... <x509|tls:>',
    'https://{server}: <x509|tls>',
  ],
  explains: {
    pod: ['image/pull-failed', 'workload/crash-loop'],
    cluster: ['api/webhook-unavailable', 'api/aggregated-api-unavailable', 'rancher/cluster-agent-disconnected'],
  },
  title: {
    en: 'The certificate of {server|a server} has no Subject Alternative Name',
    zh: '服务端[[ {server} ]]的证书没有 SAN',
  },
  explanation: [
    {
      en: '{certificate|The certificate} names its host only in the Common Name. Programs built with Go 1.15 or later, so Kubernetes from 1.19, ignore that field. It must be reissued, however long it has left[[ (until {notAfter})]]; this often shows right after an upgrade.',
      zh: '证书[[ {certificate} ]]只在 Common Name 里写了主机名，而 Go 1.15 及以上编译的程序（Kubernetes 1.19 起）不再认这个字段。即使没到期[[（{notAfter}）]]也必须重新签发。这个问题常在升级后出现。',
    },
  ],
  check: [
    {
      where: 'client',
      why: {
        en: 'No Subject Alternative Name in the output confirms it. Add :443 if the address has no port.',
        zh: '输出中没有 Subject Alternative Name 即可确认。地址不带端口时请补上 :443。',
      },
      run: 'openssl s_client -connect {server} </dev/null 2>/dev/null | openssl x509 -noout -subject -enddate -ext subjectAltName',
    },
  ],
  fix: [
    {
      where: 'client',
      why: {
        en: 'Request a certificate that lists every name (for a webhook, SERVICE.NAMESPACE.svc). Have the same CA sign it with the extension kept, install it, and restart the server.',
        zh: '重新申请包含全部名称的证书（webhook 用 SERVICE.NAMESPACE.svc），由原 CA 签发并保留该扩展，替换后重启服务端。',
      },
      run: 'openssl req -new -key server.key -subj /CN={HOST_NAME} -addext subjectAltName=DNS:{HOST_NAME} -out server-san.csr',
    },
  ],
  avoid: [
    {
      en: 'GODEBUG=x509ignoreCN=0 has had no effect since Go 1.17.',
      zh: 'GODEBUG=x509ignoreCN=0 从 Go 1.17 起已经无效。',
    },
  ],
  references: ['https://github.com/golang/go/blob/master/src/crypto/x509/verify.go'],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Internal error occurred: failed calling webhook "check.example.com": Post "https://check.shop.svc:443/validate?timeout=10s": x509: certificate relies on legacy Common Name field, use SANs instead',
      facts: { server: 'check.shop.svc:443' },
      command: '-connect check.shop.svc:443',
    },
  ],
  ignore: ['Common Name: check.shop.svc'],
};
