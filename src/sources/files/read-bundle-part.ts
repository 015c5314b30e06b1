import { InputError, type Reason } from '../../text/input-error.js';
import { type Chunks, gather } from '../bytes/byte-stream.js';
import { bundleEntry } from './bundle-entry.js';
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
  const add = (value: unknown): void => {
    const entry = bundleEntry(value);
    if (entry === 'damaged') throw damagedAt(line);
    if (entry !== 'unknown') bundle.entries.push(entry);
  };
  try {
    const { kubevetBundle: version, log, isLast } = JSON.parse(text.slice(0, cut)) ?? {};
    if (typeof version !== 'number') throw damagedAt(line);
    if (version !== BUNDLE_VERSION)
      throw new InputError({
        en: `it is of bundle format ${version}, and this kubevet reads ${BUNDLE_VERSION}. Use a newer kubevet`,
        zh: `它的采集包格式版本是 ${version}，当前 kubevet 只支持 ${BUNDLE_VERSION}。请升级 kubevet`,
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
    if (!(error instanceof SyntaxError || error instanceof InputError)) throw error;
    markDamaged(bundle, source, (error instanceof InputError ? error : damagedAt(line)).reason);
  }
}
