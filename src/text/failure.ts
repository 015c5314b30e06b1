import { InputError, type Reason } from './input-error.js';

const TRUNCATED: Reason = {
  en: 'it is cut short, and was read as far as it goes. Copy or download it again for the rest',
  zh: '文件不完整，只读到了截断处。请重新拷贝或下载',
};
const DENIED: Reason = {
  en: 'permission denied. Run with sudo, or copy it somewhere readable',
  zh: '没有读取权限。请用 sudo 运行，或先拷贝出来',
};
const MISSING: Reason = { en: 'no such file or folder. Check the path', zh: '文件或目录不存在。请检查路径' };
const BY_CODE: Record<string, Reason> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  ENAMETOOLONG: MISSING,
  EACCES: DENIED,
  EPERM: DENIED,
  EISDIR: { en: 'it is a folder. Name a file in it', zh: '这是一个目录。请指定其中的文件' },
  ELOOP: { en: 'its symbolic links form a loop', zh: '符号链接形成了循环' },
  Z_BUF_ERROR: TRUNCATED,
};

/** Marks a failure of a decompressor or an archive reader, which is the input's fault and not ours. */
export function damaged(error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  if (/unexpected (?:end|eof)/i.test(message)) return new InputError(TRUNCATED);
  return new InputError(
    BY_CODE[code ?? ''] ?? {
      en: `it is damaged (${message}), and was read as far as that. Copy or download it again`,
      zh: `文件已损坏（${message}），只读到了损坏处。请重新拷贝或下载`,
    },
  );
}

export const truncated = (): InputError => new InputError(TRUNCATED);

/** Why something could not be read. An error that is neither the input's nor the system's is a bug, and goes on up. */
export function reasonFor(error: unknown): Reason {
  if (error instanceof InputError) return error.reason;
  const { code, message, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) throw error;
  return BY_CODE[code ?? ''] ?? { en: `it cannot be read (${message})`, zh: `无法读取（${message}）` };
}
