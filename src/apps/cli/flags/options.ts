import { type Command, Option } from 'commander';
import { CONFIDENCES } from '../../../engine/match/tally.js';
import { DISTROS, type Distro } from '../../../model/distro.js';
import { GRAVITIES, type Threshold } from '../../../report/fail-on.js';
import { InputError, type Reason } from '../../../text/input-error.js';
import { LANGUAGES, type Language } from '../../../text/language.js';
import { didYouMean } from '../../../text/nearest.js';

export const PLAIN_FORMATS = ['text', 'json'] as const;
const RULE_FORMATS = [...PLAIN_FORMATS, 'markdown'] as const;
const REPORT_FORMATS = [...RULE_FORMATS, 'html', 'sarif'] as const;
type Format = (typeof REPORT_FORMATS)[number];

/** The flags that every command has. */
export interface CommonFlags {
  output: Format;
  lang: Language;
  distro?: Distro;
  rules?: string[];
}

/** The flags of the commands that print a report. */
export interface ReportFlags extends CommonFlags {
  ignore?: string[];
  verbose?: boolean;
  failOn?: Threshold[];
}

export type Finish = (status: Promise<number>) => Promise<void>;

function choice(
  flags: string,
  choices: readonly string[],
  description: string,
  aliases: Record<string, string> = {},
): Option {
  const flag = /--[\w-]+/.exec(flags)?.[0];
  return new Option(flags, description).choices(choices).argParser((typed) => {
    const value = typed.toLowerCase();
    const known = [value, aliases[value.split(/[-_.]/)[0] as string]].find((one) => choices.includes(one as string));
    if (known) return known;
    const hint = didYouMean(value, choices);
    throw new InputError({
      en: `${flag} cannot be "${typed}". Choose from ${choices.join(', ')}.${hint.en}`,
      zh: `${flag} 不能是“${typed}”。可选值：${choices.join('、')}。${hint.zh}`,
    });
  });
}

export const ROOT_HELP: Reason = { en: "the folder that stands for the node's /", zh: '把该目录当作节点的根目录' };

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const languageOption = (say: (text: Reason) => string): Option =>
  choice(
    '--lang <language>',
    LANGUAGES,
    say({ en: 'by default from LC_ALL, LC_MESSAGES or LANG', zh: '默认取自 LC_ALL、LC_MESSAGES 或 LANG' }),
    { zh: 'zh', en: 'en' },
  );

export const ignoreOption = (say: (text: Reason) => string): Option =>
  new Option(
    '--ignore <what>',
    say({
      en: 'hide an id, a subject (Pod/shop/web-*, Namespace/test), or ID@SUBJECT',
      zh: '隐藏某个 ID、某个对象（Pod/shop/web-*、Namespace/test），或 ID@对象',
    }),
  ).argParser(repeatable);

export function outputOption(command: Command, say: (text: Reason) => string, formats: readonly Format[]): Option {
  const option = choice('-o, --output <format>', formats, say({ en: 'by default text', zh: '默认为 text' }), {
    md: 'markdown',
  });
  const choose = option.parseArg;
  return option.argParser((typed) => {
    const format = REPORT_FORMATS.find((one) => one === typed.toLowerCase());
    if (!format || formats.includes(format)) return choose?.(typed, '');
    throw new InputError({
      en: `"${command.name()}" prints no report, so it cannot print ${typed}. Choose text or json.`,
      zh: `${command.name()} 命令不输出诊断报告，因此不支持 ${typed} 格式。请选择 text 或 json。`,
    });
  });
}

function failOnOption(say: (text: Reason) => string): Option {
  const option = choice(
    '--fail-on <level>',
    [...GRAVITIES, ...CONFIDENCES, 'never'],
    say({
      en: 'the least that exits with 1, by default symptom,possible',
      zh: '达到该级别才以 1 退出，默认为 symptom,possible',
    }),
  );
  const choose = option.parseArg;
  return option.argParser((typed, earlier: unknown[] = []) => {
    const all = [...earlier, ...typed.split(/[,，]/).map((word) => choose?.(word.trim(), ''))];
    if (!all.includes('never') || new Set(all).size === 1) return all;
    throw new InputError({
      en: '--fail-on never goes with no other level.',
      zh: '--fail-on never 不能和其他级别同时使用。',
    });
  });
}

export function addCommonOptions(
  command: Command,
  language: Language,
  formats: readonly Format[] = RULE_FORMATS,
): Command {
  const say = (text: Reason): string => text[language];
  return command
    .addOption(outputOption(command, say, formats))
    .addOption(languageOption(say))
    .addOption(
      choice('--distro <name>', DISTROS, say({ en: 'by default inferred', zh: '默认自动判断' }), {
        rke: 'rke1',
      }),
    )
    .option(
      '--rules <path>',
      say({ en: 'add your own rules: a YAML file, or a folder of them', zh: '加载自定义规则：YAML 文件或其所在目录' }),
      repeatable,
    )
    .setOptionValue('output', 'text')
    .setOptionValue('lang', language);
}

export function addReportOptions(command: Command, language: Language): Command {
  const say = (text: Reason): string => text[language];
  return addCommonOptions(command, language, REPORT_FORMATS)
    .addOption(failOnOption(say))
    .addOption(ignoreOption(say))
    .option('-v, --verbose', say({ en: 'show every finding and source in full', zh: '完整显示每一项发现和来源' }));
}
