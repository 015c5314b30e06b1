import type { Command } from 'commander';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { type Finish, languageOption } from './options.js';
import type { WebFlags } from './web-command.js';

export function addWebCommands(program: Command, language: Language, finish: Finish): void {
  const say = (text: Reason): string => text[language];
  program
    .command('web')
    .description(
      say({
        en: 'serve the page that diagnoses in your browser, offline',
        zh: '启动本机网页，在浏览器里离线诊断',
      }),
    )
    .option(
      '-p, --port <port>',
      say({
        en: 'on 127.0.0.1; by default 8787, or any free one',
        zh: '监听 127.0.0.1 的端口，默认 8787，被占用时另选',
      }),
    )
    .option('-f, --file <file>', say({ en: 'write the page to this file instead', zh: '不启动服务，把网页写入该文件' }))
    .option('--force', say({ en: 'replace the file if it is there', zh: '文件已存在时覆盖' }))
    .addOption(languageOption(say))
    .setOptionValue('lang', language)
    .action(async (flags: WebFlags) => finish((await import('./web-command.js')).runWeb(flags)));
}
