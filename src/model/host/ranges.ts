import type { RangeUse, Reservation } from './host.js';

/** A range as host-local's configuration gives it. */
export interface Range {
  subnet: string;
  rangeStart?: string | undefined;
  rangeEnd?: string | undefined;
  gateway?: string | undefined;
}

function numberOf(address: string | undefined): number | undefined {
  const parts = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})$/.exec(address ?? '');
  return parts?.slice(1).reduce((sum, part) => sum * 256 + Number(part), 0);
}

/** Undefined unless both are IPv4. */
export function isWithin(address: string, cidr: string): boolean | undefined {
  const [base, prefix] = cidr.split('/');
  const [one, other, size] = [numberOf(address), numberOf(base), 2 ** (32 - Number(prefix))];
  return one === undefined || other === undefined ? undefined : Math.floor(one / size) === Math.floor(other / size);
}

const addressOf = (number: number): string => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join('.');

function boundsOf(range: Range): { start: number; end: number; gateway: number } | undefined {
  const [address, prefix] = range.subnet.split('/');
  const [inside, size] = [numberOf(address), 2 ** (32 - Number(prefix))];
  if (inside === undefined || !(size >= 4)) return undefined;
  const base = inside - (inside % size);
  return {
    start: numberOf(range.rangeStart) ?? base + 1,
    end: numberOf(range.rangeEnd) ?? base + size - 2,
    gateway: numberOf(range.gateway) ?? base + 1,
  };
}

/** How full a range set is. Undefined for IPv6, whose ranges do not run out. The gateway is never handed out. */
export function useOf(set: readonly Range[], reservations: readonly Reservation[]): RangeUse | undefined {
  const bounds = set.flatMap((range) => boundsOf(range) ?? []);
  if (!bounds.length || bounds.length < set.length) return undefined;
  const isUsable = (number = -1): boolean =>
    bounds.some(({ start, end, gateway }) => number >= start && number <= end && number !== gateway);
  return {
    range: bounds.map(({ start, end }) => `${addressOf(start)}-${addressOf(end)}`).join(','),
    capacity: bounds.reduce(
      (sum, { start, end, gateway }) => sum + end - start + Number(gateway < start || gateway > end),
      0,
    ),
    reserved: reservations.filter(({ address }) => isUsable(numberOf(address))).length,
  };
}
