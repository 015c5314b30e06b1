import { InputError, type Reason } from '../../text/input-error.js';

export function reasonToShow(error: unknown): Reason {
  if (error instanceof InputError) return error.reason;
  const detail = error instanceof Error ? (process.env.KUBEVET_DEBUG ? error.stack : error.message) : String(error);
  return {
    en: `This is a bug in kubevet: ${detail}. Please report it, with what KUBEVET_DEBUG=1 prints.`,
    zh: `kubevet 自身出错：${detail}。请设置 KUBEVET_DEBUG=1 重新运行，并把输出反馈给我们。`,
  };
}
