export interface Reason {
  en: string;
  zh: string;
}

/** Something wrong with what the user gave. Its text names the cause and the way out. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(readonly reason: Reason) {
    super(reason.en);
  }
}

export const BINARY: Reason = {
  en: 'it is binary data, not text or an archive. Give a log, a paste or a support bundle',
  zh: '这是二进制数据，不是文本或压缩包。请提供日志、报错文本或日志包',
};
