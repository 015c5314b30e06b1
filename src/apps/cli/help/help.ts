import type { Argument, CommanderError, HelpConfiguration, Option } from 'commander';
import { wrapText } from '../../../report/wrap.js';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';

export const EXAMPLES: Reason = {
  en: `
Examples:
  kubevet post.txt                             a paste, a log or a forum post
  kubectl describe pod web-0 | kubevet         whatever a command prints
  journalctl -u rke2-server | kubevet --since 2h
  kubevet node-1.tar.gz node-2.tar.gz          support bundles, as one report
  kubevet post.txt -o markdown --lang zh       for a ticket, in Chinese
  kubevet cluster                              the live cluster
  sudo kubevet fix                             the plan of a repair
  kubevet explain network/ip-range-exhausted

Exit status: 1 a current fault was found, 0 none was, 2 kubevet could not look.`,
  zh: `
示例：
  kubevet post.txt                             报错文本、日志或论坛帖子
  kubectl describe pod web-0 | kubevet         任何命令的输出
  journalctl -u rke2-server | kubevet --since 2h
  kubevet node-1.tar.gz node-2.tar.gz          多个日志包，合成一份报告
  kubevet post.txt -o markdown                 输出 Markdown，便于贴到工单
  kubevet cluster                              检查在线集群
  sudo kubevet fix                             查看修复计划
  kubevet explain network/ip-range-exhausted

退出码：1 发现故障，0 没有发现，2 未能完成检查。`,
};

export const GETTING_STARTED: Reason = {
  en: `kubevet tells you why a cluster is broken. Give it something to read:

  kubevet FILE                            a log, a saved post or a support bundle
  kubectl describe pod NAME | kubevet     the output of a command
  kubevet -                               paste, then press Ctrl-D
  kubevet cluster                         the live cluster; it only reads
  sudo kubevet node                       this node, even with the API down

"kubevet --help" shows the rest.
`,
  zh: `kubevet 帮你找出集群故障的根因。请给它一些内容：

  kubevet 文件                            日志、保存下来的帖子或日志包
  kubectl describe pod 名称 | kubevet     命令的输出
  kubevet -                               直接粘贴，然后按 Ctrl-D
  kubevet cluster                         检查在线集群（只读）
  sudo kubevet node                       检查本节点，API Server 不可用时也行

更多用法见 kubevet --help。
`,
};

const HEADINGS_ZH: Record<string, string> = {
  'Usage:': '用法：',
  'Arguments:': '参数：',
  'Options:': '选项：',
  'Commands:': '命令：',
};

/** Commander's own help has English words in it, and wraps only at spaces, which Chinese lacks. */
export function helpStyle(language: Language): HelpConfiguration {
  const describe = ({ argChoices, description }: Option | Argument): string =>
    [argChoices?.join(', '), description].filter(Boolean).join(language === 'zh' ? '；' : '; ');
  return {
    styleTitle: (title) => (language === 'zh' && HEADINGS_ZH[title]) || title,
    optionDescription: describe,
    argumentDescription: describe,
    boxWrap: (text, width) => wrapText(text, width).join('\n'),
  };
}

/** Commander's complaint, as a sentence in each language. */
export function usageError({ code, message }: CommanderError, helpCommand: string): Reason {
  const [, word = ''] = /'([^']*)'/.exec(message) ?? [];
  const [, meant] = /Did you mean (?:one of )?(.*)\?/.exec(message) ?? [];
  const zh: Record<string, string> = {
    'commander.unknownOption': `没有 ${word} 这个选项。`,
    'commander.optionMissingArgument': `选项 ${word} 缺少取值。`,
    'commander.missingArgument': `缺少参数 ${word}。`,
    'commander.excessArguments': '参数太多。',
  };
  const sentence = (message.split('\n')[0] ?? '')
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/\.?$/, '.');
  return {
    en: `${sentence} ${meant ? `Did you mean ${meant}?` : `See "${helpCommand}".`}`,
    zh: `${zh[code] ?? sentence}${meant ? `你是不是想输入 ${meant}？` : `用法见 ${helpCommand}。`}`,
  };
}
