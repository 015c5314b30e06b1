// Answers of log stores, in the shapes that their API references give. No store runs here.
import { expect, test } from 'vitest';
import { diagnoseBytes, gist } from '../support/reports.js';

const PLEG = 'PLEG is not healthy: pleg was last seen active 3m5s ago';
const DENIED = 'pods is forbidden: User "shop" cannot list resource "pods" in API group ""';
const [NANOS, ISO] = ['1740902400000000000', '2025-03-02T08:00:00Z'];
const LINES = [
  [
    PLEG,
    { node: 'edge-7', unit: 'kubelet.service' },
    { host: { name: 'edge-7' }, systemd: { unit: 'kubelet.service' } },
  ],
  [
    DENIED,
    { namespace: 'shop', pod: 'cart-0', container: 'app' },
    { kubernetes: { namespace_name: 'shop', pod_name: 'cart-0' } },
  ],
];
const loki = (result) => ({ status: 'success', data: { resultType: 'streams', result } });
const hits = LINES.map(([log, , fields]) => ({ _index: 'logs', _source: { '@timestamp': ISO, log, ...fields } }));
const lines = (items) => items.map((item) => JSON.stringify(item)).join('\n');
const FORMS = {
  query_range: JSON.stringify(loki(LINES.map(([line, stream]) => ({ stream, values: [[NANOS, line]] })))),
  logcli: lines(LINES.map(([line, labels]) => ({ labels, line, timestamp: ISO }))),
  Grafana: JSON.stringify(
    LINES.map(([line, fields]) => ({ line, timestamp: NANOS, fields })),
    null,
    2,
  ),
  _search: JSON.stringify({ took: 3, timed_out: false, hits: { total: { value: 2 }, hits } }, null, 2),
  elasticdump: lines(hits),
};

test.each(Object.entries(FORMS))('%s: the labels name the node and the pod', async (_, text) => {
  const report = await diagnoseBytes(text);
  const found = (id) => report.findings.find((finding) => finding.id === id);
  expect(found('runtime/pleg-unhealthy')).toMatchObject({ subjects: [{ name: 'edge-7' }], lastSeen: ISO });
  expect(found('api/rbac-forbidden').evidence[0].source).toMatch(/^input \(shop\/cart-0/);
  expect([report.findings.length, report.skipped]).toEqual([2, []]);
});

test('a fault at the end of one line of many megabytes is found', async () => {
  const values = [...Array.from({ length: 60_000 }, (_, i) => [NANOS, `synced ${'x'.repeat(80)} ${i}`]), [NANOS, PLEG]];
  const report = await diagnoseBytes(JSON.stringify(loki([{ stream: { node: 'edge-7' }, values }])));
  expect([gist(report), report.skipped]).toEqual([['runtime/pleg-unhealthy ×1, Node edge-7'], []]);
});

test('what is cut short, or has no message, is read as far as it goes and named', async () => {
  const cut = await diagnoseBytes(FORMS.query_range.slice(0, -40));
  expect([cut.findings.length, cut.skipped[0].reason]).toEqual([1, expect.stringContaining('cut short')]);
  const odd = await diagnoseBytes(lines([{ _index: 'logs', _source: { payload: PLEG } }]));
  expect(odd.skipped[0].reason).toContain('1 of its documents');
});

test("Markdown's backslashes are undone", async () => {
  const line = String.raw`Mar 02 08:00:00 edge\-3 kubelet\[7\]: no IP addresses available in range set: 10\.42\.7\.1\-10\.42\.7\.254`;
  expect((await diagnoseBytes(line)).findings[0].facts).toMatchObject({
    node: 'edge-3',
    range: '10.42.7.1-10.42.7.254',
  });
});
