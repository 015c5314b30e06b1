import { defineNoise, type Examples } from '../rule.js';

export default defineNoise({
  id: 'noise/tls-probe',
  messages: [
    'TLS handshake error from {_}: EOF',
    // curl -k, which was told not to verify.
    'certificate verify result: ... continuing anyway',
    // A scanner or a browser. A client that matters complains in its own log.
    'TLS handshake error from {_}: tls: <first record does not look like|oversized record|unsupported SSLv2|client offered only unsupported|no cipher suite supported>',
    'TLS handshake error from ... read: connection reset by peer',
    'rejected connection ... error:EOF',
    'rejected connection from ... (error "EOF"',
  ],
  title: {
    en: 'A health check or port scan closed its connection before TLS began',
    zh: '健康检查或端口扫描在 TLS 握手前就断开了连接',
  },
  references: [
    'https://github.com/golang/go/blob/master/src/net/http/server.go',
    'https://github.com/etcd-io/etcd/blob/main/server/embed/config_logging.go',
  ],
});

export const examples: Examples = {
  match: [
    { input: 'http: TLS handshake error from 192.0.2.9:65223: tls: first record does not look like a TLS handshake' },
    { input: 'I0302 08:15:11.204518 1 log.go:245] http: TLS handshake error from 10.0.4.9:51234: EOF' },
  ],
  ignore: ['http: TLS handshake error from 10.0.4.9:51234: no serving certificate available for the kubelet'],
};
