import { readFileSync } from 'node:fs';
import { subjectLabel } from '../../src/engine/match/subject.js';
import { diagnose } from '../../src/index.js';

export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

export const diagnoseBytes = (content, options = {}, name = 'input') =>
  diagnose([{ name, bytes: Buffer.from(content) }], options);

/** Each finding as its id, its count and its subjects. */
export const gist = ({ findings }) =>
  findings.map(({ id, count, subjects }) => [`${id} ×${count}`, ...subjects.map(subjectLabel).sort()].join(', '));

export const idsOf = ({ findings }) => findings.map(({ id }) => id);

export const commandsOf = ({ next }) => next.map(({ run = '' }) => run).join('\n');
