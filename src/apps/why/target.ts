import { kindNamed } from '../../model/objects/kinds.js';
import { InputError } from '../../text/input-error.js';
import { safe } from '../../text/masking/redact.js';

/** What the user cannot reach, as they wrote it. */
export interface Target {
  /** Set where they wrote `service/NAME` or `ingress/NAME`. */
  kind?: 'Service' | 'Ingress' | undefined;
  /** A name or an address. */
  host: string;
  port?: number | string | undefined;
  path?: string | undefined;
  scheme?: string | undefined;
}

const USUAL_PORTS: Record<string, number> = { http: 80, https: 443, ws: 80, wss: 443 };
const OBJECT = /^([A-Za-z]+)\/([a-z0-9][a-z0-9.-]*)(?::([a-z0-9-]+))?$/;
const ADDRESS =
  /^(?:([a-z][a-z0-9+:]*):\/\/)?(?:[^/@]*@)?([a-z0-9][a-z0-9_.-]{0,252}|\[[0-9a-f:]+\])(?::([a-z0-9-]+))?(\/[^?#\s]*)?(?:[?#]\S*)?$/i;

const portOf = (text: string | undefined) => (text && /^\d+$/.test(text) ? Number(text) : text);

export function parseTarget(typed: string): Target {
  const [, word = '', name = '', named] = OBJECT.exec(typed) ?? [];
  const kind = kindNamed(word);
  if (kind === 'Service' || kind === 'Ingress') return { kind, host: name, port: portOf(named) };
  const [, written, host, port, path] = (!kind && ADDRESS.exec(typed)) || [];
  const scheme = written?.toLowerCase();
  if (host && !(Number(port) > 65535))
    return {
      host: host.toLowerCase().replace(/^\[|[\].]$/g, ''),
      port: portOf(port) ?? USUAL_PORTS[scheme ?? ''],
      path,
      scheme,
    };
  throw new InputError({
    en: `"${safe(typed)}" is not a Service, a host or a URL. Give service/web, web.shop:8080 or https://shop.example.com/cart. For another object, run kubevet cluster KIND/NAME.`,
    zh: `“${safe(typed)}”不是 Service、域名或 URL。请写成 service/web、web.shop:8080 或 https://shop.example.com/cart 的形式。要检查其他对象，请运行 kubevet cluster 类型/名称。`,
  });
}
