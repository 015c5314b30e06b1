import type { Command } from '../output.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

export const sysctl = hostReader({
  name: 'sysctl',
  reads: ({ program }) => program === 'sysctl',
  *items(lines): Generator<Item> {
    for (const [index, name = '', value = ''] of rowsOf(lines, /^([a-z]+\.[\w.-]+) = (.*)$/))
      yield [index, 'kernelSetting', { name, value }];
    for (const [index, path = ''] of rowsOf(lines, /^sysctl: cannot stat \/proc\/sys\/(\S+): /))
      yield [index, 'kernelSetting', { name: path.replaceAll('/', '.'), value: undefined }];
  },
});

/** Where the kubelet, the runtimes, the network plugins and the distributions keep their settings. */
const SETTINGS_FILE = new RegExp(
  `^/(?:${[
    'etc/(?:kubernetes|rancher|containerd|crio|docker|cni|default|sysconfig|environment|systemd/system)',
    'var/lib/(?:kubelet|rancher/\\w+/agent/etc)',
    'run/flannel',
  ].join('|')})(?:/|$)`,
);

function printsSettings({ program, args, rest }: Command): boolean {
  const has = (...words: string[]): boolean => words.every((word) => args.includes(word));
  if (/^(?:cat|grep|head)$/.test(program))
    return args.some((arg) => SETTINGS_FILE.test(arg)) && !args.some((arg) => /\.log$/.test(arg));
  if (program === 'kubectl') return rest.startsWith('| grep') && (has('config', 'view') || has('get', 'configmap'));
  if (program === 'docker') return has('inspect') || has('info');
  return (
    program === 'printenv' ||
    (program === 'pgrep' && has('kubelet')) ||
    (program === 'systemctl' && has('cat')) ||
    (program === 'helm' && has('show', 'chart'))
  );
}

/** What grep puts before a line. */
const FILE_AND_LINE = /^(?:\/[^\s:]+:)?(?:\d+:)?\s*/;
const FLAG = /(?<![\w-])--([a-z][\w-]*)(?:=([^\s"',\]]*))?/g;
/** YAML, TOML, JSON and the environment. */
const ASSIGNMENT = /^(?:- |\{)?"?([A-Za-z][\w. -]{0,60}?)"? ?[:=] ?(.*)$/;

export const settings = hostReader({
  name: 'settings in files, flags and the environment',
  reads: printsSettings,
  *items(lines): Generator<Item> {
    for (const [index, whole] of lines.entries()) {
      const line = whole.slice(0, 2000).replace(FILE_AND_LINE, '');
      if (line[0] === '#') continue;
      for (const [, name = '', value = ''] of line.matchAll(FLAG)) yield [index, 'setting', { name, value }];
      const [, name, value = ''] = ASSIGNMENT.exec(line) ?? [];
      if (name) yield [index, 'setting', { name, value: value.trim().replace(/^["']|["']?,?$/g, '') }];
    }
  },
});
