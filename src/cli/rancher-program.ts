import type { Command } from 'commander';
import type { Language } from '../rules/rule.js';
import { type Finish, repeatable } from './options.js';

export function addRancherCommands(program: Command, language: Language, _finish: Finish): void {
  const log = { en: "also read this log, such as a machine's journal", zh: '同时读取该日志，例如某台主机的 journal' };
  program.commands.find((command) => command.name() === 'cluster')?.option('--log <file>', log[language], repeatable);
}
