import { builtInRules } from '../diagnosis/built-in.js';
import { conclude, type Preferences, type Reading } from '../diagnosis/conclude.js';
import type { Cutoff, Observer } from '../diagnosis/observe.js';
import type { Report } from '../diagnosis/report.js';
import { InputError } from '../evidence/input-error.js';
import { hasYear, latest, parseDuration, parseTime } from '../evidence/time.js';
import type { Recogniser } from '../rules/rule.js';
import { type Chunks, gather } from './byte-stream.js';
import { chunksOfFile, FileFinder } from './files.js';
import { Intake, type IntakeOptions } from './intake.js';
import { type OpenFile, type Progress, readFiles } from './read-files.js';

export type { Progress };

/** The path of a file, folder or archive; or bytes, with the name to show beside their evidence. */
export type Input = string | { name: string; bytes: Uint8Array | Chunks };

export interface DiagnoseOptions extends Preferences, IntakeOptions {
  /** A duration before the newest record, such as `2h`, or a time such as `2025-03-02T08:00:00Z`. */
  since?: string | undefined;
  /** A team's own rules, as `parseRules` returns them. */
  rules?: readonly Recogniser[] | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const MOST_REPLAYED_BYTES = 128 << 20;

function filesOf(input: Input, finder: FileFinder): OpenFile[] {
  if (typeof input === 'string')
    return finder
      .find(input)
      .map((file) => ({ source: file.path, file: file.path, size: file.size, chunks: chunksOfFile(file) }));
  const { name: source, bytes } = input;
  return [bytes instanceof Uint8Array ? { source, size: bytes.length, chunks: [bytes] } : { source, chunks: bytes }];
}

function read(inputs: readonly Input[], observer: Observer, options: DiagnoseOptions): Promise<Reading> {
  const intake = new Intake(observer, options);
  const finder = new FileFinder((source, reason) => intake.skip(source, reason));
  return readFiles(
    inputs.flatMap((input) => filesOf(input, finder)),
    intake,
    options.onProgress,
  );
}

/** A duration counts back from the newest record, which is known only after a first reading; a pipe is held for the second. */
async function replayable(input: Input): Promise<Input> {
  if (typeof input === 'string' || input.bytes instanceof Uint8Array) return input;
  const bytes = await gather(input.bytes, MOST_REPLAYED_BYTES);
  if (bytes) return { name: input.name, bytes };
  throw new InputError({
    en: '--since with a duration reads its input twice, and holds at most 128 MiB of a pipe. Give a file, or a time such as 2025-03-02T08:00:00Z.',
    zh: '--since 指定时长时需要把输入读两遍，管道输入最多缓存 128 MiB。请改用文件，或指定具体时间，如 2025-03-02T08:00:00Z。',
  });
}

function newestIn({ streams, state }: Reading): number | undefined {
  const ends = streams.flatMap(({ tally }) => tally.lastTime ?? []);
  if (state.hasObjects) ends.push(state.now);
  return ends.toSorted((a, b) => Number(hasYear(b)) - Number(hasYear(a))).reduce<number | undefined>(latest, undefined);
}

/** Diagnoses files, folders, archives and bytes. It opens no socket and writes nothing. */
export async function diagnose(inputs: readonly Input[], options: DiagnoseOptions = {}): Promise<Report> {
  const rules = builtInRules(options.rules);
  const { since } = options;
  const age = since === undefined ? undefined : parseDuration(since);
  let cutoff: Cutoff | undefined;
  let sources = inputs;
  if (age !== undefined) {
    sources = await Promise.all(inputs.map(replayable));
    const newest = newestIn(await read(sources, { rules }, options));
    cutoff = { age, time: newest === undefined ? undefined : newest - age };
  } else if (since !== undefined) {
    cutoff = { time: parseTime(since) };
    if (cutoff.time === undefined) {
      throw new InputError({
        en: `--since cannot read "${since}". Give a duration such as 30m, 2h or 1d, or a time such as 2025-03-02T08:00:00Z.`,
        zh: `--since 无法识别“${since}”。请给出时长（如 30m、2h、1d）或时间（如 2025-03-02T08:00:00Z）。`,
      });
    }
  }
  return conclude(await read(sources, { rules, cutoff }, options), { rules, cutoff }, options);
}
