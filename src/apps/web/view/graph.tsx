import type { JSX } from 'preact';
import type { Finding } from '../../../model/report/report.js';
import { verdictOf } from '../../../report/outline.js';
import { across, type Drawing, down, LINE_HEIGHT, nodesOf, PADDING } from './graph-layout.js';
import { anchorOf, toneOf } from './parts.js';
import type { ViewWords } from './words.js';

interface GraphProps {
  findings: readonly Finding[];
  words: ViewWords;
}

// The colours in attributes are for a preview that drops the style sheet.
function Picture({
  drawing: { width, height, boxes, arrows },
  name,
  findings,
  words,
}: GraphProps & { drawing: Drawing; name: string }): JSX.Element {
  return (
    <svg
      class={name}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      aria-label={words.graph}
      font-size="13"
    >
      {arrows.map(({ path, x, y }) => (
        <g class="arrow">
          <path d={path} fill="none" stroke="currentColor" stroke-width="1.5" />
          <path d={`M${x} ${y}l-8-4.5v9z`} fill="currentColor" />
        </g>
      ))}
      {boxes.map(({ node: { finding, title, causes }, lines, x, y, ...size }) => (
        <a href={`#${anchorOf(finding, findings)}`} class={toneOf(finding)}>
          <title>
            {words.boxLabel(
              `${verdictOf(finding, words)}: ${title}`,
              causes.map((cause) => cause.title),
            )}
          </title>
          <rect x={x} y={y} {...size} rx="9" fill="#fff" stroke="currentColor" />
          <text class="verdict" x={x + PADDING} y={y + 22}>
            {verdictOf(finding, words)}
          </text>
          {lines.map((line, i) => (
            <text x={x + PADDING} y={y + 23 + (i + 1) * LINE_HEIGHT}>
              {line}
            </text>
          ))}
        </a>
      ))}
    </svg>
  );
}

/** Nothing, if no finding explains another. */
export function CauseGraph(props: GraphProps): JSX.Element | null {
  const { findings, words } = props;
  const { nodes, left } = nodesOf(findings, words);
  if (!nodes.length) return null;
  return (
    <section class="card graph">
      <h2>{words.graph}</h2>
      <Picture drawing={across(nodes)} name="wide" {...props} />
      <Picture drawing={down(nodes)} name="narrow" {...props} />
      <p class="note">
        {words.graphNote} {left > 0 && words.graphRest(left)}
      </p>
    </section>
  );
}
