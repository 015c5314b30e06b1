import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Command } from 'commander';
import { readBuilt } from '#built-files';
import { InputError, type Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import { type Finish, languageOption } from '../flags/options.js';
import { complain, print } from '../terminal/console.js';

interface WebFlags {
  port?: string;
  file?: string;
  force?: boolean;
  lang: Language;
}

const USUAL_PORT = 8787;

const WRITE_FAILURES: Record<string, Reason> = {
  EEXIST: { en: 'it is already there. Add --force to replace it', zh: '文件已存在。加 --force 可以覆盖' },
  ENOENT: { en: 'its folder does not exist', zh: '所在目录不存在' },
  EISDIR: { en: 'it is a folder. Name a file', zh: '这是一个目录，请指定文件名' },
  EACCES: { en: 'permission denied. Choose another folder', zh: '没有写入权限，请换一个目录' },
};

export function addWeb(program: Command, language: Language, finish: Finish): void {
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
    .action((flags: WebFlags) => finish(runWeb(flags)));
}

async function writePage(file: string, { force, lang }: WebFlags): Promise<void> {
  const page = readBuilt('kubevet.html').toString();
  if (file === '-') {
    print(page);
    return;
  }
  try {
    writeFileSync(file, page, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    const { en, zh } = WRITE_FAILURES[code] ?? { en: message, zh: message };
    throw new InputError({ en: `Cannot write ${file}: ${en}.`, zh: `无法写入 ${file}：${zh}。` });
  }
  complain(
    {
      en: `Wrote ${file}. Open it in a browser; it needs no network.`,
      zh: `已写入 ${file}。用浏览器打开即可，不需要联网。`,
    }[lang],
  );
}

async function listen(typed: string | undefined): Promise<Server> {
  const { LOOPBACK, servePage } = await import('../../web/serve.js');
  const page = readBuilt('kubevet.html').toString();
  if (typed === undefined) return servePage(page, USUAL_PORT).catch(() => servePage(page, 0));
  if (!/^\d+$/.test(typed) || Number(typed) > 65535)
    throw new InputError({
      en: `--port cannot be "${typed}". Give a number up to 65535, or 0 for any free port. The page is served on ${LOOPBACK} only.`,
      zh: `--port 不能是“${typed}”。请给出不超过 65535 的数字，0 表示任选空闲端口。网页只监听 ${LOOPBACK}。`,
    });
  return servePage(page, Number(typed)).catch(({ code }: NodeJS.ErrnoException) => {
    const isTaken = code === 'EADDRINUSE';
    throw new InputError({
      en: `Cannot listen on port ${typed}: ${isTaken ? 'it is in use' : code}. Choose another, or leave --port out.`,
      zh: `无法监听端口 ${typed}：${isTaken ? '已被占用' : code}。请换一个端口，或去掉 --port。`,
    });
  });
}

async function runWeb(flags: WebFlags): Promise<number> {
  const { LOOPBACK } = await import('../../web/serve.js');
  const { file, port: typed, lang } = flags;
  if (file !== undefined && typed !== undefined)
    throw new InputError({ en: 'Give --port or --file, not both.', zh: '--port 和 --file 只能二选一。' });
  if (file !== undefined) {
    await writePage(file, flags);
    return 0;
  }
  const server = await listen(typed);
  const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  const { port } = server.address() as AddressInfo;
  // English is also what a server without a locale speaks, so it is left to the browser to choose.
  print(`http://${LOOPBACK}:${port}/${lang === 'zh' ? '?lang=zh' : ''}\n`);
  const tunnel = `ssh -L ${port}:${LOOPBACK}:${port}`;
  complain(
    {
      en: `Open that address in a browser. Ctrl-C stops. From another machine, use "${tunnel}", or copy the page there: kubevet web -f kubevet.html`,
      zh: `请用浏览器打开上面的地址，按 Ctrl-C 停止。如果浏览器在另一台机器上，可以用 ${tunnel} 转发，或者导出网页后拷贝过去：kubevet web -f kubevet.html`,
    }[lang],
  );
  await stopped;
  server.close().closeAllConnections();
  return 0;
}
