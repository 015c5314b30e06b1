import type { Command } from 'commander';
import type { Reason } from '../../../text/input-error.js';
import type { Language } from '../../../text/language.js';
import type { Pseudonyms } from '../../../text/masking/pseudonyms.js';
import { languageOption, repeatable } from './options.js';

/** The flags of the commands whose output is for posting. */
export interface SharingFlags {
  lang: Language;
  hideHosts?: boolean;
  hideName?: string[];
}

export async function pseudonymsFor({ hideHosts, hideName = [] }: SharingFlags): Promise<Pseudonyms | undefined> {
  if (!hideHosts && !hideName.length) return undefined;
  const pseudonyms = new (await import('../../../text/masking/pseudonyms.js')).Pseudonyms();
  for (const name of hideName.flatMap((list) => list.split(','))) pseudonyms.add(name);
  return pseudonyms;
}

export function addSharingOptions(command: Command, language: Language): Command {
  const say = (text: Reason): string => text[language];
  return command
    .option('--hide-hosts', say({ en: 'replace host names and addresses too', zh: '同时替换主机名和 IP' }))
    .option(
      '--hide-name <name>',
      say({ en: 'as --hide-hosts, with one more name to replace', zh: '同 --hide-hosts，并额外替换这个名称' }),
      repeatable,
    )
    .addOption(languageOption(say))
    .setOptionValue('lang', language);
}
