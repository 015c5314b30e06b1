import { InputError } from '../../text/input-error.js';

/** Each is above what users bring; docs/inputs.md states them. */
export const LIMITS = {
  nesting: 6,
  entries: 200_000,
  /** Logs compress 10 to 100 times. Deflate cannot pass 1,032, and gets near that only on one repeated byte or line. */
  expansion: 400,
  /** The ratio is not judged below this, where nothing can do harm. */
  expansionFloor: 256 << 20,
  objectBytes: 16 << 20,
  innerXzBytes: 128 << 20,
};

/** A limit was passed, so the whole input is given up, not only the entry being read. */
class LimitError extends InputError {
  readonly endsInput = true;
}

export const endsInput = (error: unknown): boolean => error instanceof InputError && 'endsInput' in error;

export const tooDeep = (): InputError =>
  new InputError({
    en: `archives are nested more than ${LIMITS.nesting} deep here. Unpack the outer ones first`,
    zh: `压缩包嵌套超过 ${LIMITS.nesting} 层。请先解开外层`,
  });

export const tooManyEntries = (): InputError =>
  new LimitError({
    en: 'it holds more than 200,000 entries, and the rest were not read. Give its folders one at a time',
    zh: '其中的条目超过 20 万个，其余的没有读取。请按目录分批提供',
  });

/** For a zip, whose directory gives the number before anything is read. */
export const tooManyListed = (): InputError =>
  new LimitError({
    en: 'it holds more than 200,000 entries, and none was read. Unpack it, and give its folders one at a time',
    zh: '其中的条目超过 20 万个，因此没有读取。请先解压，再按目录分批提供',
  });

export const tooExpansive = (): InputError =>
  new LimitError({
    en: `it expands to more than ${LIMITS.expansion} times its size, and the rest was not read. If you trust it, unpack it first`,
    zh: `解压后超过原大小的 ${LIMITS.expansion} 倍，其余部分没有读取。如果确认它可信，请先自行解压`,
  });

export const objectTooLarge = (): InputError =>
  new InputError({
    en: 'it holds an object larger than 16 MiB, which no API server stores, and the rest was not read',
    zh: '其中有单个对象超过 16 MiB（API Server 不会存储这么大的对象），其余部分没有读取',
  });
