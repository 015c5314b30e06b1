import { addressIn, isAddressName } from '../../text/masking/plain-values.js';
import { isRecord } from '../shape.js';
import type { KubeObject } from './kube-object.js';

/** A Secret or a ConfigMap, of whose data only the hosts and ports are kept, to be compared with Services. */
export interface WithAddresses extends KubeObject {
  addresses?: Record<string, string>;
}

const textsOf = (data: unknown): [string, string][] =>
  Object.entries(isRecord(data) ? data : {}).flatMap(([key, value]) =>
    typeof value === 'string' || typeof value === 'number' ? [[key, String(value)]] : [],
  );

function fromBase64(value: string): string {
  try {
    return atob(value);
  } catch {
    return '';
  }
}

/** Only a file can hold the data: of a live cluster's Secrets and ConfigMaps, only metadata is asked for. */
export function addressesInData(object: KubeObject): Pick<WithAddresses, 'addresses'> {
  const { data, stringData, addresses } = object as WithAddresses & { data?: unknown; stringData?: unknown };
  const stored = textsOf(data).filter(([key]) => isAddressName(key));
  const all = [
    ...textsOf(addresses),
    ...(object.kind === 'Secret' ? stored.map(([key, value]) => [key, fromBase64(value)] as const) : stored),
    ...textsOf(stringData),
  ];
  const kept = all.flatMap(([key, value]) => {
    const address = addressIn(key, value.trim());
    return address ? [[key, address]] : [];
  });
  return kept.length ? { addresses: Object.fromEntries(kept) } : {};
}
