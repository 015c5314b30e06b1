import { JSONParser } from '@streamparser/json';
import type { Sink } from '../../model/entry.js';
import type { Origin } from '../../model/record.js';
import { damaged, truncated } from '../../text/failure.js';
import { InputError } from '../../text/input-error.js';
import { formatTime } from '../../text/time.js';
import type { Chunks } from '../bytes/byte-stream.js';
import { LIMITS, objectTooLarge } from '../bytes/limits.js';
import type { ExportFormat } from './export-format.js';
import { type ExportedLine, lineOf, placeOf, timeOf } from './exported-line.js';

const MOST_HELD_CHARACTERS = 16 << 20;

/** Sorts an export's lines back into the logs that they came from. */
class Logs {
  private readonly held = new Map<string, { place: ExportedLine['place']; lines: string[] }>();
  characters = 0;

  constructor(
    private readonly origin: Origin,
    private readonly sink: Sink,
  ) {}

  add({ text, time, place }: ExportedLine): void {
    const { node, namespace, pod, component } = place;
    const name = [pod ? `${namespace}/${pod}` : node, component].filter(Boolean).join(', ');
    const log = this.held.get(name) ?? { place, lines: [] };
    this.held.set(name, log);
    // As `kubectl logs --timestamps` prints it. A line from a CRI file has its time already.
    const stamp = time === undefined || /^\d{4}-\S+ std(?:out|err) /.test(text) ? '' : `${formatTime(time)} `;
    log.lines.push(`${stamp}${text.trimEnd()}\n`);
    this.characters += text.length + name.length;
  }

  async emit(): Promise<void> {
    const file = this.origin.source;
    for (const [name, { place, lines }] of this.held) {
      const source = name ? `${file} (${name})` : file;
      const origin = { ...place, source, log: source, collection: file };
      await this.sink.add({ type: 'text', origin, bytes: Buffer.from(lines.join('')) });
      await this.sink.add({ type: 'text-end', origin });
    }
    this.held.clear();
    this.characters = 0;
  }
}

function pathsOf(format: ExportFormat, isArray: boolean): string[] {
  if (format === 'loki') return ['$.data.result.*.stream', '$.data.result.*.values.*'];
  return format === 'search' ? ['$.hits.hits.*'] : isArray ? ['$.*'] : ['$'];
}

/** Reads an export of Loki or Elasticsearch as it comes, however long its lines are. */
export async function readExport(
  chunks: Chunks,
  format: ExportFormat,
  start: string,
  origin: Origin,
  sink: Sink,
): Promise<void> {
  const logs = new Logs(origin, sink);
  const parser = new JSONParser({
    paths: pathsOf(format, start.trimStart()[0] === '['),
    keepStack: false,
    separator: '',
    stringBufferSize: 64 << 10,
  });
  let [place, unread, sinceValue] = [placeOf({}), 0, 0];
  parser.onValue = ({ key, value }) => {
    sinceValue = 0;
    if (key === 'stream') place = placeOf(value);
    const [stamp, text] = format === 'loki' && Array.isArray(value) ? value : [];
    const line = typeof text === 'string' ? { text, time: timeOf(stamp), place } : lineOf(value);
    if (line) logs.add(line);
    else if (key !== 'stream') unread++;
  };
  const parse = (step: () => void, failure: (error: unknown) => InputError): void => {
    try {
      step();
    } catch (error) {
      throw failure(error);
    }
  };
  try {
    for await (const chunk of chunks) {
      parse(() => parser.write(chunk), damaged);
      if (sinceValue > LIMITS.objectBytes) throw objectTooLarge();
      sinceValue += chunk.length;
      if (logs.characters > MOST_HELD_CHARACTERS) await logs.emit();
    }
    parse(() => parser.isEnded || parser.end(), truncated);
  } finally {
    await logs.emit();
  }
  if (unread)
    throw new InputError({
      en: `${unread} of its documents have no field "log" or "message", and were not read. Export the message as one of those`,
      zh: `其中 ${unread} 条文档没有 log 或 message 字段，未能读取。请把日志内容导出到这两个字段之一`,
    });
}
