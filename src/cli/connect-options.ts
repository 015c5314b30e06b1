import type { Command } from 'commander';
import type { Reason } from '../evidence/input-error.js';
import type { Language } from '../rules/rule.js';

/** The flags of `ConnectFlags`. */
export function addConnectOptions(command: Command, language: Language): Command {
  const say = (text: Reason): string => text[language];
  return command
    .option(
      '--kubeconfig <file>',
      say({
        en: "by default kubectl's, else this server's own",
        zh: '默认与 kubectl 相同，其次用本机 RKE2、K3s 或 kubeadm 的',
      }),
    )
    .option('--context <name>', say({ en: 'by default the current one', zh: '默认使用当前 context' }))
    .option(
      '--timeout <duration>',
      say({ en: 'for each request; 20s by default', zh: '单个请求的超时时间，默认 20s' }),
    );
}
