import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, type Reason } from '../../text/input-error.js';
import type { Metrics } from './metrics.js';
import type { Monitor } from './monitor.js';

export interface ListenAddress {
  /** Undefined for every address of the machine. */
  host: string | undefined;
  port: number;
}

/** Takes `HOST:PORT`, `[IPV6]:PORT` or `:PORT`. */
export function listenAddressOf(typed: string): ListenAddress {
  const [, bracketed, plain, port] = /^(?:\[([\w:.%-]+)\]|([\w.-]*)):(\d{1,5})$/.exec(typed) ?? [];
  if (port && Number(port) < 65_536) return { host: bracketed ?? (plain || undefined), port: Number(port) };
  throw new InputError({
    en: `--listen cannot be "${typed}". Give HOST:PORT, such as 127.0.0.1:9797, or :9797 for every address.`,
    zh: `--listen 不能是“${typed}”。请写成“主机:端口”，如 127.0.0.1:9797；写 :9797 则监听全部地址。`,
  });
}

const NOT_OURS: Reason = {
  en: 'that is no address of this machine. Give 127.0.0.1:PORT, or :PORT for every address',
  zh: '这不是本机的地址。请改用 127.0.0.1:端口，或用 :端口 监听全部地址',
};
const REFUSALS: Record<string, Reason> = {
  EADDRINUSE: { en: 'the port is in use. Give another', zh: '端口已被占用。请换一个' },
  EACCES: { en: 'permission denied. Give a port above 1023', zh: '没有权限。请使用 1023 以上的端口' },
  EADDRNOTAVAIL: NOT_OURS,
  ENOTFOUND: NOT_OURS,
  EAI_AGAIN: NOT_OURS,
};

function cannotListen({ host = '', port }: ListenAddress, { code = '', message }: NodeJS.ErrnoException): InputError {
  const { en, zh } = REFUSALS[code] ?? { en: message, zh: message };
  return new InputError({ en: `Cannot listen on ${host}:${port}: ${en}.`, zh: `无法监听 ${host}:${port}：${zh}。` });
}

async function answerTo(path: string, monitor: Monitor, { registry }: Metrics): Promise<[number, string, string?]> {
  if (path === '/metrics') return [200, await registry.metrics(), registry.contentType];
  if (path === '/livez' || path === '/healthz') return monitor.isAlive ? [200, 'ok\n'] : [503, 'a check hangs\n'];
  // A stale view stays ready: that is when its metrics are needed most.
  if (path === '/readyz') return monitor.checkedAt ? [200, 'ok\n'] : [503, 'the first check has not ended\n'];
  return [path === '/' ? 200 : 404, 'kubevet watch serves /metrics, /livez and /readyz\n'];
}

/** Serves metrics and health. No answer holds any evidence. */
export async function serve(address: ListenAddress, monitor: Monitor, metrics: Metrics): Promise<Server> {
  const server = createServer({ requestTimeout: 10_000, headersTimeout: 10_000 }, async (request, response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    const [status, body, type = 'text/plain; charset=utf-8'] = await answerTo(
      request.url?.split('?')[0] ?? '',
      monitor,
      metrics,
    ).catch((): [number, string] => [500, 'the metrics could not be collected\n']);
    response.writeHead(status, { 'content-type': type }).end(body);
  });
  await once(server.listen(address.port, address.host), 'listening').catch((error) => {
    throw cannotListen(address, error);
  });
  return server;
}

export function urlOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}/metrics`;
}
