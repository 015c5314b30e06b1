/** How a log store wrote its answer. */
export type ExportFormat = 'loki' | 'lines' | 'search' | 'documents';

const STARTS: [ExportFormat, RegExp][] = [
  // Loki's /query_range
  ['loki', /^\{.{0,200}"result"\s*:\s*\[\s*\{\s*"(?:stream|values)"/s],
  // logcli -o jsonl, and Grafana's download
  ['lines', /^\[?\s*\{\s*"(?:labels"\s*:\s*\{.*"line|line"\s*:\s*".*"(?:timestamp|fields))"/s],
  // Elasticsearch's and OpenSearch's _search
  ['search', /^\{\s*"(?:took|_scroll_id|pit_id|hits)"\s*:.*"hits"\s*:/s],
  // elasticdump, and a document copied from Kibana
  ['documents', /^\[?\s*\{\s*"_index"\s*:/],
];

export const exportFormatOf = (start: string): ExportFormat | undefined =>
  /^\s*[[{]/.test(start) ? STARTS.find(([, form]) => form.test(start.trimStart()))?.[0] : undefined;
