import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Metrics } from '../../src/apps/watch/metrics.js';

describe('the chart', () => {
  const read = (name) => parse(readFileSync(`deploy/chart/${name}`, 'utf8'));

  test("has the package's version", () => {
    expect(read('Chart.yaml').appVersion).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  });

  test('alerts on metrics that exist, all of which the manual describes', () => {
    const served = new Metrics('cluster').registry.getMetricsAsArray().map(({ name }) => name);
    const named = (file) => [...new Set(readFileSync(file, 'utf8').match(/kubevet_\w+/g))];
    expect(served).toEqual(expect.arrayContaining(named('deploy/chart/alerts.yaml')));
    expect(named('docs/monitoring.md').sort()).toEqual(served.filter((name) => name.startsWith('kubevet')).sort());
  });
});
