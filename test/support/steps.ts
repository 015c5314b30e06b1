import { nextSteps } from '../../src/engine/describe/advice.js';
import { DISTROS } from '../../src/model/distro.js';
import { factsOfRule } from '../../src/rules/check-rule.js';

/** Every step of a rule as it is printed, whatever its condition, on each distribution, with "web" for each fact. */
export function stepsOf(rule) {
  const always = (steps = []) => steps.map((step) => ({ ...step, when: undefined }));
  const everyStep = { ...rule, check: always(rule.check), fix: always(rule.fix) };
  const facts = Object.fromEntries([...factsOfRule(rule)].map((name) => [name, 'web']));
  const steps = DISTROS.flatMap((distro) =>
    nextSteps(everyStep, facts, { language: 'en', distro, machineDistro: distro }),
  );
  return [...new Map(steps.map((step) => [`${step.why}${step.run}`, { id: rule.id, ...step }])).values()];
}
