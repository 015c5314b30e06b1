import { expect } from 'vitest';
import { subjectLabel } from '../src/engine/match/subject.js';

const labelsOf = ({ subjects }) => subjects.map(subjectLabel);

/** The current findings, a line each, for comparing and for the message of a failure. */
export const faultsIn = ({ findings }) =>
  findings
    .filter(({ status }) => status === 'current')
    .map((one) => `${one.key} ${one.confidence} [${labelsOf(one)}]${one.causedBy.map((key) => ` < ${key}`).join('')}`);

/** The current finding of this id with a subject that starts so, such as `Pod shop/web-`. */
export function findingOn(report, id, subject) {
  const found = report.findings.find(
    (one) => one.id === id && one.status === 'current' && labelsOf(one).some((label) => label.startsWith(subject)),
  );
  expect(found, `${id} on ${subject} among\n${faultsIn(report).join('\n')}\n`).toBeDefined();
  return found;
}

/** The findings at the top of the chains that lead to this one. */
export const rootsOf = (report, finding) => [
  ...new Set(
    finding.causedBy.length
      ? report.findings.filter(({ key }) => finding.causedBy.includes(key)).flatMap((cause) => rootsOf(report, cause))
      : [finding],
  ),
];
