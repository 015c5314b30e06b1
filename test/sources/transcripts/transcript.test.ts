import { expect, test } from 'vitest';
import { mayHoldOutput } from '../../../src/sources/transcripts/marks.js';
import { cut, readTranscript } from '../../../src/sources/transcripts/transcript.js';
import { fixture } from '../../support/reports.js';

const origin = { source: 'paste' };
const TABLE = 'NAME    READY   STATUS    RESTARTS   AGE\nweb-0   1/1     Running   0          5m';
const outputsOf = (text) => Array.from(cut(text, origin), ({ reader, output }) => ({ reader: reader.name, ...output }));

test.each([
  ['[root@edge-1 ~]# kubectl get pods', 'edge-1'],
  ['ops@Edge-1:~/k8s$ sudo -u admin KUBECONFIG=/etc/k.yaml /usr/local/bin/kubectl get pods', 'edge-1'],
  ['(venv) ops@laptop k8s % k get pods', 'laptop'],
  ['edge-1:/opt # k3s kubectl get pods 2>&1 | tee out', 'edge-1'],
  ['\x1b[01;32mroot@edge-1\x1b[00m:\x1b[01;34m~\x1b[00m# kubectl get pods', 'edge-1'],
  ['[root@localhost ~]# microk8s.kubectl get pods', undefined],
  ['PS C:\\Users\\ops> .\\kubectl.exe get pods', undefined],
  ['➜  k8s git:(main) ✗ oc get pods', undefined],
  ['$ minikube kubectl -- get pods', undefined],
  ['# kubectl get pods', undefined],
  ['k get pods', undefined],
])('the prompt %j', (typed, node) => {
  const command = { program: 'kubectl', args: ['get', 'pods'], isFiltered: false };
  expect(outputsOf(`${typed}\n${TABLE}\n$`)).toMatchObject([
    { reader: 'kubectl get', command, node, line: 2, isWhole: true },
  ]);
});

test('an output without a prompt is known by its first line, and keeps the node of the last prompt', () => {
  const text = `root@edge-1:~# uptime\n up 3 days\n${TABLE}\nName:  web-0\nNamespace:  shop\nNode:  <none>`;
  expect(outputsOf(text)).toMatchObject([
    { reader: 'kubectl get', command: undefined, node: 'edge-1', line: 3, isWhole: false },
    { reader: 'kubectl describe', line: 5 },
  ]);
});

test("a command in a container's script does not end its description", () => {
  const text = 'Name: web\nNamespace: shop\nContainers:\n  app:\n    Command:\n      kubectl get pods\n    Ready: True';
  expect(outputsOf(text).map(({ lines }) => lines.length)).toEqual([7]);
});

const listsIn = (text) =>
  [...readTranscript(text, origin)].flatMap((entry) =>
    entry.type === 'listed' ? `${entry.kind} ${entry.namespace}` : [],
  );

test('a list is whole between its plain command and the next prompt', () => {
  expect(listsIn(`$ kubectl get pods -n shop\n${TABLE}\n$ `)).toEqual(['Pod shop']);
  expect(listsIn('$ kubectl get svc\nNo resources found in shop namespace.\n$ ')).toEqual(['Service shop']);
});

test.each([
  `$ kubectl get pods -n shop\n${TABLE}`,
  `$ kubectl get pods\n${TABLE}\n$`,
  `$ kubectl get pods -n shop | head\n${TABLE}\n$`,
  `$ kubectl get pods -n shop -l app=web\n${TABLE}\n$`,
  `$ kubectl get pods web-0 -n shop\n${TABLE}\n$`,
  `$ kubectl get pods -n shop --context other\n${TABLE}\n$`,
  `$ kubectl get pods -n shop\n${TABLE}\n...\n$`,
  '$ kubectl get pods -n shop\n$',
  '$ kubectl get pods -n shop\nError from server (Forbidden): pods is forbidden\n$',
])('a list may be partial in %j', (text) => expect(listsIn(text)).toEqual([]));

test('a log does not load the readers, and each form does', () => {
  expect(mayHoldOutput(fixture('unrelated.log'))).toBe(false);
  for (const text of [TABLE, TABLE.split('\n')[1], 'Name:  web']) expect(mayHoldOutput(text)).toBe(true);
});
