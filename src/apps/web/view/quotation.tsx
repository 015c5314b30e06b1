import type { ComponentChildren, JSX } from 'preact';
import { type EvidenceInContext, locate, type Span } from '../../../engine/describe/context.js';
import type { Facts } from '../../../model/report/report.js';

const SHORTEST_FACT = 4;

/** The phrase that a rule recognised; for what was seen in an object or on a node, the facts that were read from it. */
function spansOf({ text, context }: EvidenceInContext, facts: Facts): Span[] {
  if (context?.phrase) return [context.phrase];
  const values = Object.values(facts).filter((value) => value.length >= SHORTEST_FACT);
  return values
    .flatMap((value) => [locate(text, value)].filter((span) => span !== undefined))
    .sort((a, b) => a[0] - b[0]);
}

function marked(text: string, spans: readonly Span[]): ComponentChildren[] {
  let done = 0;
  const parts = spans.flatMap(([start, end]) => {
    if (start < done) return [];
    const plain = text.slice(done, start);
    done = end;
    return [plain, <mark>{text.slice(start, end)}</mark>];
  });
  return [...parts, text.slice(done)];
}

function Line({
  number,
  isEvidence,
  children,
}: {
  number: number;
  isEvidence?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={isEvidence ? 'line hit' : 'line'} data-number={number || undefined}>
      <samp>{children}</samp>
    </div>
  );
}

export function Quotation({ evidence, facts }: { evidence: EvidenceInContext; facts: Facts }): JSX.Element {
  const { source, line, text, context } = evidence;
  return (
    <figure class={line > 9999 ? 'quotation far' : 'quotation'}>
      <figcaption>{line ? `${source}:${line}` : source}</figcaption>
      {context?.before.map((one, i, all) => (
        <Line number={line - all.length + i}>{one}</Line>
      ))}
      <Line number={line} isEvidence>
        {marked(text, spansOf(evidence, facts))}
      </Line>
      {context?.after.map((one, i) => (
        <Line number={context.resumesAt + i}>{one}</Line>
      ))}
    </figure>
  );
}
