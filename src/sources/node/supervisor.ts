import { posix } from 'node:path';
import type { Setting } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import type { Reason } from '../../text/input-error.js';
import type { NodeFiles } from './node-files.js';
import type { Process } from './processes.js';
import { asList, flagList, readYaml } from './settings.js';
import { readUnit, type Unit, unitNames } from './units.js';

type Name = 'k3s' | 'rke2';
type Role = 'server' | 'agent';
type Flag = [string, Setting<string>];

/** K3s or RKE2, which run the other components. */
export interface Supervisor {
  name: Name;
  role: Role;
  /** The service that runs it. K3s's installer lets it be named. */
  unit: string;
  /** Its program as the service calls it. That is often not on the PATH. */
  program: string | undefined;
  dataDir: string;
  /** Every value that an option was given, in order. */
  options: Map<string, Setting<string>[]>;
  /** False if a file of options could not be read. */
  isKnown: boolean;
}

const SHORT_FLAGS: Record<string, string> = { d: 'data-dir', c: 'config' };

const roleIn = (args: readonly string[]): Role | undefined =>
  /(?:^|[ -])(server|agent)(?: |$)/.exec(args.join(' '))?.[1] as Role | undefined;
const roleOf = (unit: Unit | undefined): Role | undefined => roleIn([unit?.command[1]?.word ?? '']);

/** The services that run it. RKE2 installs one for each role, and only one of them is enabled. */
export const supervisorUnits = (files: NodeFiles, name: Name): Unit[] =>
  unitNames(files, name)
    .flatMap((one) => readUnit(files.quietly(), one) ?? [])
    .filter((unit) => roleOf(unit));

function unitNameOf(files: NodeFiles, name: Name, running: Process | undefined): string | undefined {
  const groups = (running && files.quietly().text(`/proc/${running.pid}/cgroup`)) ?? '';
  const [, systemd, openrc] = /\/([^/\n]+)\.service$|\/openrc\.([^/\n]+)$/m.exec(groups) ?? [];
  const own = systemd ?? openrc;
  // One that was started by hand lies in the group of whatever started it, such as sshd.
  const program = own && readUnit(files.quietly(), own)?.command[0]?.word;
  if (own && (own.startsWith(name) || posix.basename(program ?? '') === name)) return own;
  const units = supervisorUnits(files, name);
  const role = running && roleIn(running.args);
  const fitting = units.filter((unit) => !role || roleOf(unit) === role);
  const hasServed = files.has(`/var/lib/rancher/${name}/server/tls`);
  const likeliest = fitting.find((unit) => (roleOf(unit) === 'server') === hasServed) ?? fitting[0];
  return (fitting.find(({ isEnabled }) => isEnabled) ?? likeliest)?.name;
}

const withLongNames = (flags: Flag[]): Flag[] => flags.map(([key, flag]) => [SHORT_FLAGS[key] ?? key, flag]);

const flagsOf = ({ command }: Unit): Flag[] =>
  command.flatMap(({ word, file, line }, i) =>
    word.startsWith('-') ? flagList([word, command[i + 1]?.word ?? '-'], { file, line }).slice(0, 1) : [],
  );

function optionsIn(files: NodeFiles, main: string): Pick<Supervisor, 'options' | 'isKnown'> {
  const configs = [main, ...files.paths(`${main}.d`, /\.ya?ml$/i)].map((path) => readYaml(files, path));
  const options: Supervisor['options'] = new Map();
  for (const config of configs) {
    for (const [key, setting] of present(config)?.settings ?? []) {
      const written = key.replace(/\+$/, '');
      const option = SHORT_FLAGS[written] ?? written;
      const lines = present(config)?.text.split('\n') ?? [];
      const values = asList(setting.value).map((value) => {
        const at = lines.findIndex((line, i) => i + 1 >= (setting.line ?? 0) && line.includes(String(value)));
        return { ...setting, value: String(value), line: at + 1 || setting.line };
      });
      options.set(option, key === written ? values : [...(options.get(option) ?? []), ...values]);
    }
  }
  return { options, isKnown: !configs.includes('unknown') };
}

/** Where the running programs keep their data: a server works in its folder, and the kubelet is given a file there. */
function dataDirsInUse(files: NodeFiles, running: Process, processes: readonly Process[]): (string | undefined)[] {
  const args = processes.flatMap((one) => (/^(?:kubelet|containerd)$/.test(one.name) ? one.args : []));
  const inAgentFolder = /^(?:--\w+=)?(\/.+)\/agent\/(?:kubelet\.kubeconfig|etc\/containerd\/config\.toml)$/;
  return [
    /^(.+)\/server$/.exec(files.link(`/proc/${running.pid}/cwd`) ?? '')?.[1],
    ...args.map((arg) => inAgentFolder.exec(arg)?.[1]),
    withLongNames(flagList(running.args)).findLast(([key]) => key === 'data-dir')?.[1].value,
  ];
}

/** K3s unpacks its programs into data/HASH of a data folder, and points K3S_DATA_DIR there. */
const aboveUnpacked = (path: string | undefined): string | undefined =>
  path?.replace(/\/data\/[0-9a-f]{64}(?:\/.*)?$/, '');

const notFound = (name: Name): Reason => ({
  en: `${name} is running, but its data is not here, so its certificates and etcd were not checked. Run with sudo; if it was started with another data-dir, put that in /etc/rancher/${name}/config.yaml`,
  zh: `${name} 正在运行，但这里没有它的数据，因此没有检查证书和 etcd。请用 sudo 运行；如果启动时另行指定了 data-dir，请把它写入 /etc/rancher/${name}/config.yaml`,
});

export function readSupervisor(files: NodeFiles, name: Name, processes: readonly Process[]): Supervisor {
  const running = processes.find((one) => one.name === name);
  const unitName = unitNameOf(files, name, running);
  const unit = unitName ? readUnit(files, unitName) : undefined;
  const environment = running && files.quietly().text(`/proc/${running.pid}/environ`)?.split('\0');
  const variable = (end: string): string | undefined => {
    const key = `${name.toUpperCase()}_${end}`;
    return (
      unit?.environment.get(key)?.word || environment?.find((one) => one.startsWith(`${key}=`))?.slice(key.length + 1)
    );
  };
  // It overwrites its own arguments with a title, so its service usually says more.
  const written = unit ? flagsOf(unit) : [];
  const flags = withLongNames(written.length ? written : flagList(running?.args ?? []));
  const config = flags.findLast(([key]) => key === 'config')?.[1].value ?? variable('CONFIG_FILE');
  const { options, isKnown } = optionsIn(files, config ?? `/etc/rancher/${name}/config.yaml`);
  for (const [key, flag] of flags) options.set(key, [...(options.get(key) ?? []), flag]);

  const [given, usual] = [options.get('data-dir')?.at(-1)?.value, `/var/lib/rancher/${name}`];
  // Older releases ignore the variable. No release ignores the option.
  const unpacked = running && aboveUnpacked(files.link(`/proc/${running.pid}/exe`));
  const configured = given ? [given] : [aboveUnpacked(variable('DATA_DIR')), unpacked, usual];
  const candidates = [...(running ? dataDirsInUse(files, running, processes) : []), ...configured];
  const found = candidates.find(
    (folder) => folder && ['agent', 'server'].some((part) => files.has(`${folder}/${part}`)),
  );
  const dataDir = posix.resolve('/', found ?? given ?? aboveUnpacked(variable('DATA_DIR')) ?? usual);
  if (running && !found) files.skip(dataDir, notFound(name));

  const role =
    (running && roleIn(running.args)) ?? roleOf(unit) ?? (files.has(`${dataDir}/server/tls`) ? 'server' : 'agent');
  const usualUnit = name === 'k3s' && role === 'server' ? name : `${name}-${role}`;
  return { name, role, unit: unitName ?? usualUnit, program: unit?.command[0]?.word, dataDir, options, isKnown };
}
