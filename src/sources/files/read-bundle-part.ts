import type { LiveEntry } from '../../model/entry.js';
import { slim } from '../../model/objects/slim.js';
import { nodeRead } from '../../model/report/node-read.js';
import { State } from '../../model/state.js';
import { InputError, type Reason } from '../../text/input-error.js';
import { formatTime } from '../../text/time.js';
import { type Chunks, gather } from '../bytes/byte-stream.js';
import { BUNDLE_VERSION } from './bundle-format.js';
import type { Intake } from './intake.js';
import type { Bundle } from './join-bundles.js';

const LARGEST_PART = 64 << 20;
const MOST_BYTES = 1 << 30;

const damagedAt = (line: number): InputError =>
  new InputError({
    en: `line ${line} is not as kubevet collect writes it, and the rest of this part was not read. Collect it again`,
    zh: `第 ${line} 行不是 kubevet collect 写出的格式，该文件的其余内容没有读取。请重新采集`,
  });
const TOO_MUCH = {
  en: 'the kubevet bundles hold more than 1 GiB in all, and the rest was not read. Give fewer at a time',
  zh: 'kubevet 采集包的总量超过 1 GiB，其余内容没有读取。请减少一次提供的数量',
};

const areTexts = (...values: unknown[]): boolean => values.every((value) => typeof value === 'string');

/** A bundle may have been edited. What the engine would trip over later must fail here, where the file can be named. */
function isSound(entry: LiveEntry): boolean {
  switch (entry.type) {
    case 'host': {
      const { host } = entry;
      const times = host.certificates.flatMap(({ notBefore, notAfter }) => [notBefore, notAfter]);
      nodeRead(host, new State(host.time), (text) => text.trim());
      return times.every(formatTime) && areTexts(...host.logs.map(({ source }) => source)) && !!host.kernel.limits;
    }
    case 'start':
      return areTexts(entry.context, entry.server, formatTime(entry.time), formatTime(entry.clock));
    case 'object':
      return areTexts(slim(entry.object).kind, entry.object.metadata.name);
    case 'skipped':
      return areTexts(entry.source, entry.reason.en, entry.reason.zh);
    case 'service-log':
      return areTexts(entry.source, entry.service, entry.node);
    case 'log':
      return areTexts(entry.log.namespace, entry.log.pod, entry.log.container, entry.log.node ?? '');
    case 'probe':
      return entry.probe.of === 'server'
        ? areTexts(entry.probe.url, entry.probe.failure.message)
        : areTexts(entry.probe.node, entry.probe.failure?.message ?? '');
    case 'certificate':
      return areTexts(
        entry.certificate.source,
        formatTime(entry.certificate.notBefore),
        formatTime(entry.certificate.notAfter),
      );
    default:
      return true;
  }
}

/** A bundle ends with its last part. One that was cut short ends where another's first entry comes. */
function bundleFor(source: string, text: string, { bundles }: Intake): Bundle {
  const open = bundles.at(-1);
  const first = /^.*\n\{"type":"(host|start)"/.exec(text.slice(0, 500))?.[1];
  const isAnother = first && open?.entries.some(({ type }) => type === first || type === 'start');
  if (!open || open.hasEnded || isAnother)
    bundles.push({
      source: source.replace(/\/?kubevet\/[^/]*$/, '') || source,
      entries: [],
      bytes: 0,
      hasEnded: false,
    });
  return bundles.at(-1) as Bundle;
}

/** Without the rest, finding nothing means nothing. */
function markDamaged({ entries }: Bundle, source: string, reason: Reason): void {
  for (const entry of entries) if (entry.type === 'host') entry.host.isComplete = false;
  entries.push({ type: 'skipped', source, reason, isCore: true });
}

/** Adds one part of a bundle to the intake's bundles. */
export async function readPart(source: string, chunks: Chunks, intake: Intake): Promise<void> {
  const text = (await gather(chunks, LARGEST_PART))?.toString() ?? '';
  const bundle = bundleFor(source, text, intake);
  bundle.bytes += text.length;
  const cut = text.indexOf('\n') + 1 || text.length;
  let line = 1;
  const add = (entry: LiveEntry): void => {
    if (!isSound(entry)) throw damagedAt(line);
    bundle.entries.push(entry);
  };
  try {
    const { kubevetBundle: version, log, isLast } = JSON.parse(text.slice(0, cut));
    if (version !== BUNDLE_VERSION)
      throw new InputError({
        en: `it is of bundle format ${Number(version)}, and this kubevet reads ${BUNDLE_VERSION}. Use a newer kubevet`,
        zh: `它的采集包格式版本是 ${Number(version)}，当前 kubevet 只支持 ${BUNDLE_VERSION}。请升级 kubevet`,
      });
    if (intake.bundles.reduce((sum, { bytes }) => sum + bytes, 0) > MOST_BYTES) throw new InputError(TOO_MUCH);
    bundle.hasEnded = isLast === true;
    const body = text.slice(cut);
    if (log) return add(log.type === 'log' ? { ...log, log: { ...log.log, text: body } } : { ...log, text: body });
    for (const json of body.split('\n')) {
      line++;
      if (json.trim()) add(JSON.parse(json));
    }
    await intake.sink.add({ type: 'document', source, lines: line - 1 });
  } catch (error) {
    const isOfInput = error instanceof SyntaxError || error instanceof TypeError || error instanceof RangeError;
    if (!isOfInput && !(error instanceof InputError)) throw error;
    markDamaged(bundle, source, (error instanceof InputError ? error : damagedAt(line)).reason);
  }
}
