import { structuredPatch } from 'diff';
import { mask } from '../text/masking/redact.js';

/** A diff may show the middle of a key without the line that says what it is, so keys go before it is made. */
const withoutKeys = (text: string): string =>
  text.replace(/-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----[\s\S]*?(?=-----END|$)/g, (key) => `${mask(key)}\n`);

/** The hunks of a unified diff. */
export function diffOf(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', withoutKeys(before), withoutKeys(after), '', '', { context: 2 });
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}
