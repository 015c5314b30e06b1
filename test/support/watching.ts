import { vi } from 'vitest';
import { PACE } from '../../src/apps/watch/pace.js';
import { CRASHING, node, pod, SHOP } from './objects.js';

export const CRASH = 'workload/crash-loop:Pod/shop/web';
export const QUICK = { ...PACE, leastGap: 0, debounce: 0, endsAfter: 0, firstRetry: 0, catchUp: 20 };
export const BROKEN = [SHOP, node('node-a'), pod('web', CRASHING)];
export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });
