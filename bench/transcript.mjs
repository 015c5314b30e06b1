// Shows that reading kubectl's text takes linear time, in milliseconds of CPU: each form at two sizes, the second four times the first.
import { readFileSync } from 'node:fs';
import { diagnoseText } from '../dist/index.js';

const described = readFileSync('test/fixtures/kubectl/faults-1.34.txt', 'utf8');
const HEAD = 'Name:  web\nNamespace:  shop\nNode:  <none>\n';
const FORMS = {
  descriptions: ['', (i) => described.replace(/^Namespace: +\S+/gm, `$&-${i}`)],
  rows: ['NAME READY STATUS RESTARTS AGE\n', (i) => `web-${i} 0/1 CrashLoopBackOff 4 (40s ago) 3m\n`],
  'one row, again and again': ['NAME READY STATUS RESTARTS AGE\n', (i) => `web ${i % 2}/1 Running 0 3m\n`],
  'events of one pod': [
    `${HEAD}Events:\n`,
    (i) => `  Warning  FailedScheduling  ${i % 59}s  scheduler  0/${i} nodes are available\n`,
  ],
  'containers of one pod': [
    `${HEAD}Containers:\n`,
    (i) => `  c${i}:\n    State: Running\n    Ready: False\n    Restart Count: 0\n`,
  ],
  'ever deeper lines': [HEAD, (i) => `${' '.repeat(i % 200)}Key: value\n`],
  'long lines': [
    `${HEAD}Labels: `,
    (i) => `${['a ', '(', '1/1 ', 'A '][i % 4].repeat(3000)}\nNAME ${'A '.repeat(3000)}\n`,
  ],
  prompts: ['', () => '$ kubectl get pods\nNAME READY STATUS RESTARTS AGE\n'],
};

function milliseconds([head, line], bytes) {
  let text = head;
  for (let i = 0; text.length < bytes; i++) text += line(i);
  const start = process.cpuUsage();
  diagnoseText(text);
  return Math.round(process.cpuUsage(start).user / 1000);
}

milliseconds(FORMS.descriptions, 200_000);
const times = Object.entries(FORMS).map(([name, form]) => [
  name,
  { '250 kB': milliseconds(form, 250_000), '1 MB': milliseconds(form, 1e6) },
]);
console.table(Object.fromEntries(times));
