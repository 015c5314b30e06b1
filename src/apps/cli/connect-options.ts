import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';

/** For the commands that read the node too when they run on one. */
const USUAL_TIMEOUT: Reason = { en: '20s, less on a node', zh: '20s，在节点上更短' };

/** The flags of `ConnectFlags`. `timeout` is the default, as the help gives it. */
export function addConnectOptions(command: Command, language: Language, timeout = USUAL_TIMEOUT): Command {
  const say = (text: Reason): string => text[language];
  return command
    .option(
      '--kubeconfig <file>',
      say({
        en: "by default kubectl's, or this server's own",
        zh: '默认用 kubectl 的，或本机 RKE2、K3s 或 kubeadm 的',
      }),
    )
    .option('--context <name>', say({ en: 'by default the current one', zh: '默认使用当前 context' }))
    .option(
      '--timeout <duration>',
      say({ en: `for each request; by default ${timeout.en}`, zh: `单个请求的超时时间，默认 ${timeout.zh}` }),
    );
}

/** The flags of every command that speaks to a cluster. */
export interface ConnectFlags {
  kubeconfig?: string;
  context?: string;
  timeout?: string;
}
