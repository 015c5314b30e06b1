// Imported on demand, so that no other format pays for parsing it.

import type { RuleSet } from '../../../engine/rule-set.js';
import type { Report } from '../../../model/report/report.js';
import { sarifOf } from '../../../report/sarif.js';
import { fillText } from '../../../rules/template.js';

export { ContextKeeper } from '../../../engine/describe/context.js';
export { renderHtml } from '../../web/html-report.js';

export function renderSarif(report: Report, rules: RuleSet, isComplete: boolean): string {
  const titleOf = (id: string): string | undefined => {
    const title = rules.rule(id)?.title[report.language];
    return title && fillText(title, {});
  };
  return `${JSON.stringify(sarifOf(report, { titleOf, isComplete }), null, 2)}\n`;
}
