import { expect, test } from 'vitest';
import { diagnoseText } from '../../src/index.js';
import { gist, idsOf } from '../support/reports.js';

const FAULT = 'open "/run/flannel/subnet.env": no such file or directory';
const quoted = JSON.stringify(FAULT);
const TIME = '2025-03-02T08:14:07Z';
const journal = (MESSAGE) =>
  JSON.stringify({ __REALTIME_TIMESTAMP: `${Date.parse(TIME)}000000`.slice(0, 16), _HOSTNAME: 'edge-3', MESSAGE });

test.each([
  ['klog', `E0302 08:14:07.000001    12 cni.go:3] "Failed" err=${quoted} node="edge-3"`, '--03-02T08:14:07', 'edge-3'],
  ['logrus', `time="${TIME}" level=error msg=${quoted}`, TIME],
  ["Rancher's", `2025/03/02 08:14:07 [ERROR] ${FAULT}`, TIME],
  ['journald', `Mar 02 08:14:07 edge-3 kubelet[12]: ${FAULT}`, '--03-02T08:14:07', 'edge-3'],
  ['journald in Chinese', `3月 02 08:14:07 edge-3 kubelet[12]: ${FAULT}`, '--03-02T08:14:07', 'edge-3'],
  ['journald JSON', journal(FAULT), TIME, 'edge-3'],
  ['journald JSON as bytes', journal([...Buffer.from(`\x1b[31m${FAULT}`)]), TIME, 'edge-3'],
  ['syslog', `2025-03-02T16:14:07.100+08:00 edge-3 kubelet[12]: ${FAULT}`, TIME, 'edge-3'],
  ['JSON lines', JSON.stringify({ level: 'error', ts: TIME, error: FAULT }), TIME],
  ['CRI', `${TIME} stderr F ${FAULT}`, TIME],
  ['CRI in two parts', `${TIME} stderr P ${FAULT.slice(0, 14)}\n${TIME} stderr F ${FAULT.slice(14)}`, TIME],
  ['Docker', JSON.stringify({ log: `msg=${quoted}\n`, stream: 'stderr', time: TIME }), TIME],
])('%s gives the fault, its time and its node', (_, line, time, node = undefined) => {
  const { findings } = diagnoseText(line);
  expect(findings).toMatchObject([{ id: 'network/flannel-subnet-missing', count: 1, lastSeen: time }]);
  expect(findings[0].facts.node).toBe(node);
});

test('get events and get pods name their objects, and count series', () => {
  const report = diagnoseText(`NAMESPACE   LAST SEEN            TYPE      REASON   OBJECT      MESSAGE
shop        40s (x7 over 5m)     Warning   FailedCreatePodSandBox   pod/web-0   ${FAULT}

NAMESPACE   NAME    READY   STATUS             RESTARTS      AGE
shop        api-0   0/1     CrashLoopBackOff   5 (20s ago)   6m
shop        db-0    1/1     Running            0             6m`);
  expect(gist(report)).toEqual([
    'network/flannel-subnet-missing ×7, Pod shop/web-0',
    'workload/crash-loop ×1, Pod shop/api-0',
  ]);
});

test('describe keeps an exit code that follows a termination message of several lines', () => {
  const [finding] = diagnoseText(`Name:         api-0
Namespace:    shop
Containers:
  api:
    Image:          api:2
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Message:      starting
the ledger is locked

giving up
      Exit Code:    3
    Ready:          False`).findings;
  expect(finding.title).toContain('code 3');
  expect(finding.subjects).toEqual([{ kind: 'Pod', namespace: 'shop', name: 'api-0' }]);
});

test.each(['>', '…', '...', ''])('a line cut by a pager with %j is possible', (mark) => {
  const { findings } = diagnoseText(`E0302 08:14:07.000001 12 cni.go:3] no IP addresses available in ra${mark}`);
  expect(findings).toMatchObject([{ id: 'network/ip-range-exhausted', confidence: 'possible' }]);
});

test('errors that no rule knows are grouped by shape', () => {
  const lines = [1, 2, 3].map((n) => `E0302 08:14:0${n}.000001 12 a.go:3] ledger ${n}7 refused entry /tmp/x${n}`);
  const report = diagnoseText([...lines, 'I0302 08:14:09.000001 12 a.go:3] all is well'].join('\n'));
  expect(idsOf(report)).toEqual([]);
  expect(report.unexplained).toMatchObject([{ text: lines[0], count: 3 }]);
});

test('a fault whose last trace is long before the end of its log is past', () => {
  const calm = Array.from({ length: 30 }, (_, i) => `2025-03-02T11:00:${10 + i}Z serving`);
  expect(diagnoseText([`${TIME} mvcc: database space exceeded`, ...calm].join('\n')).findings).toMatchObject([
    { status: 'past' },
  ]);
});
