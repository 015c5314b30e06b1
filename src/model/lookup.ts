/** A look-up has three answers: what was denied or not collected is never "absent". */
export type Lookup<T> = T | 'absent' | 'unknown';

export const present = <T extends object>(lookup: Lookup<T>): T | undefined =>
  typeof lookup === 'string' ? undefined : lookup;
