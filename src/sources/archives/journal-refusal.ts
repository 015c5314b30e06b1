import type { Reason } from '../../text/input-error.js';

export const NEEDS_JOURNALCTL: Reason = {
  en: 'it is a binary journal, which is read only as a file of its own and where journalctl is installed. There, run: journalctl --file FILE | kubevet',
  zh: '这是二进制 journal，只有作为独立文件且装有 journalctl 时才能读取。请在这样的机器上执行：journalctl --file FILE | kubevet',
};
