const DECIMAL: Record<string, number> = { n: -3, u: -2, m: -1, '': 0, k: 1, M: 2, G: 3, T: 4, P: 5, E: 6 };

/** A Kubernetes quantity, such as `250m`, `2Gi` or `1e3`, as a number. */
export function amountOf(quantity: string | number | undefined): number | undefined {
  const [, digits, binary, decimal = ''] =
    /^(\+?[\d.]{1,30}(?:[eE][+-]?\d{1,3})?)(?:([KMGTPE])i|([numkMGTPE]))?$/.exec(String(quantity)) ?? [];
  const unit = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1000 ** (DECIMAL[decimal] ?? 0);
  const amount = Number(digits) * unit;
  return Number.isFinite(amount) ? amount : undefined;
}

/** As kubectl would write this amount of the resource, to three digits or so. */
export function amountText(resource: string, amount: number): string {
  if (resource === 'cpu') {
    const thousandths = Math.round(amount * 1000);
    return thousandths % 1000 ? `${thousandths}m` : String(thousandths / 1000);
  }
  if (!/^(?:memory|ephemeral-storage|hugepages-)/.test(resource)) return String(amount);
  return amount % 2 ** 30
    ? `${Number((amount / 2 ** 20).toFixed(amount < 2 ** 20 ? 3 : 0))}Mi`
    : `${amount / 2 ** 30}Gi`;
}
