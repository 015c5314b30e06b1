import { createHash } from 'node:crypto';
import { renderToString } from 'preact-render-to-string';
import { DARK_STYLE } from './assets.generated.js';
import { Logo } from './view/parts.js';

export interface DocumentParts {
  language: string;
  /** Markup, like `body`. */
  head: string;
  style: string;
  body: string;
  script: string;
  /** The page's engine runs in a worker made from text in the file, and scans with WebAssembly. */
  hasEngine: boolean;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One file that needs no other. Its policy lets nothing be fetched or sent, and nothing run but its own script. */
export function documentOf({ language, head, style, body, script, hasEngine }: DocumentParts): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}${hasEngine ? " 'wasm-unsafe-eval'; worker-src blob:" : ''}`,
    `style-src ${hashOf(style)} ${hashOf(DARK_STYLE)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const icon = encodeURIComponent(renderToString(Logo()));
  return `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}
<link rel="icon" href="data:image/svg+xml,${icon}">
<style>${style}</style>
<style id="dark" media="screen and (prefers-color-scheme: dark)">${DARK_STYLE}</style>
</head>
<body>
${body}
<script>${script}</script>
</body>
</html>
`;
}
