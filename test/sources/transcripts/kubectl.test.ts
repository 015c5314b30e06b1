import { describe, expect, test } from 'vitest';
import { readTranscript } from '../../../src/sources/transcripts/transcript.js';
import { fixture } from '../../support/reports.js';

const OBJECTS = fixture('kubectl/shop.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const viewsIn = (text) => [...readTranscript(text, { source: 'paste' })].flatMap(({ view }) => view ?? []);

const leavesOf = (value, path = ''): [string, unknown][] =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, inner]) => {
        // kubectl sorts some lists.
        const item = Array.isArray(value) ? (inner.mountPath ?? inner.type ?? inner.key ?? inner.effect ?? key) : key;
        return leavesOf(inner, `${path}/${item}`);
      })
    : [[path, value]];

/** What the API leaves out, or kubectl prints in a form of its own. */
const NOT_THE_APIS = /^\/printed|is-default-class|last-applied|\/ownerReferences\/0\/(?:uid|apiVersion)|\/nodeInfo/;

describe.each([
  [
    '1.17',
    350,
    [
      'Deployment',
      'NetworkPolicy',
      'PersistentVolume',
      'PersistentVolumeClaim',
      'Pod',
      'ReplicaSet',
      'ResourceQuota',
      'Service',
      'StatefulSet',
      'StorageClass',
    ],
  ],
  [
    '1.34',
    450,
    [
      'Deployment',
      'EndpointSlice',
      'Ingress',
      'NetworkPolicy',
      'PersistentVolume',
      'PersistentVolumeClaim',
      'Pod',
      'ReplicaSet',
      'ResourceQuota',
      'Service',
      'StatefulSet',
      'StorageClass',
    ],
  ],
])('kubectl %s', (version, least, kinds) => {
  const views = viewsIn(fixture(`kubectl/shop-${version}.txt`));

  test('every field that is read has the value that the API gives', () => {
    const compared = views.flatMap(({ object }) => {
      const real = OBJECTS.find(({ kind, metadata }) => kind === object.kind && metadata.name === object.metadata.name);
      const truth = new Map(leavesOf(real));
      const shown = real ? leavesOf(object).filter(([path, value]) => value && !NOT_THE_APIS.test(path)) : [];
      return shown.map(([path, value]) => ({ kind: object.kind, path, value, real: truth.get(path) }));
    });
    // A row says that a pod is not ready, of which one that has no node has no condition yet.
    const wrong = compared.filter(({ path, value, real }) => value !== real && (real || !path.includes('/Ready/')));
    expect(wrong).toEqual([]);
    expect(compared.length).toBeGreaterThan(least);
    expect([...new Set(compared.map(({ kind }) => kind))].sort()).toEqual(kinds);
  });

  test('an event has one name in a table and in a description', () => {
    const events = views.filter(({ object }) => object.reason === 'FailedScheduling').map(({ object }) => object);
    expect([events.length, new Set(events.map(({ metadata }) => metadata.name)).size]).toEqual([2, 1]);
  });
});

const partOf = (text) => viewsIn(text).map(({ object, ages }) => ({ ...object, ages }))[0];

test.each([
  [
    'NAMESPACE NAME READY STATUS RESTARTS AGE\nshop web-0 0/1 Running 3 (41s ago) 2d',
    { metadata: { namespace: 'shop' }, printed: { restarts: 3 }, ages: { restarted: 41_000, created: 172_800_000 } },
  ],
  ['web-0   1/1   Running   0   5m   10.42.0.7   edge-1   <none>   <none>', { spec: { nodeName: 'edge-1' } }],
  [
    'NAME     STATUS                        ROLES    AGE   VERSION   LABELS\nedge-1   NotReady,SchedulingDisabled   <none>   9d    v1.31.2   zone=a,disk=',
    {
      metadata: { labels: { zone: 'a', disk: '' } },
      spec: { unschedulable: true },
      status: { conditions: [{ status: 'False' }] },
    },
  ],
  [
    'NAME   STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\ndata   Pending                                      fast           3m',
    { kind: 'PersistentVolumeClaim', spec: { storageClassName: 'fast', volumeName: '' } },
  ],
  [
    'NAME              PROVISIONER   AGE\nlocal (default)   example.com   9d',
    { metadata: { name: 'local', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } } },
  ],
  ['NAME   ENDPOINTS   AGE\nweb                3m', { kind: 'EndpointSlice', endpoints: [] }],
  [
    'NAME     STATUS   COMPLETIONS   DURATION   AGE\nimport   Failed   0/1           2m41s      2m41s',
    { kind: 'Job', status: { conditions: [{ type: 'Failed' }] } },
  ],
])('the table %j', (text, object) => expect(partOf(text)).toMatchObject(object));

test('what is not shown is undefined, and <none> is empty', () => {
  const header = 'NAME   TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE';
  const row = 'web    ClusterIP   10.43.0.7    <none>        80/TCP    3m ';
  expect(partOf(`${header}\n${row}`).spec.selector).toBeUndefined();
  expect(partOf(`${header}   SELECTOR\n${row}   <none>`).spec.selector).toEqual({});
});

test.each([
  '$ kubectl get rc\nNAME   DESIRED   CURRENT   READY   AGE\nweb    1         1         0       3m',
  'NAME   READY   AGE\nacme   False   3m',
  'Name:  edge-1\nNamespace:  longhorn-system\nAPI Version:  longhorn.io/v1beta2\nKind:  Node\nTaints:  <none>',
])('another kind is not taken for one that looks like it: %j', (text) => expect(viewsIn(text)).toEqual([]));
