import { posix } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import type { ContainerRuntime } from '../../model/host/host.js';
import { present } from '../../model/lookup.js';
import { asDriver } from './kubelet.js';
import { type Machine, processOf } from './machine.js';
import { lineOf, type NodeFile, type NodeFiles } from './node-files.js';
import { asList, asText, byDefault, flagList, parseJson, valueAt } from './settings.js';

/** What a runtime's files and flags say. */
export interface RuntimeConfig
  extends Pick<ContainerRuntime, 'configFile' | 'rootDir' | 'cgroupDriver'>,
    Partial<Pick<ContainerRuntime, 'configVersion' | 'template' | 'syntaxError'>> {
  cniConfigDir?: string | undefined;
  cniBinDirs?: string[] | undefined;
}

interface TomlFile extends NodeFile {
  table: unknown;
}

const CRI_SECTIONS = ['io.containerd.cri.v1.runtime', 'io.containerd.grpc.v1.cri', 'cri'];
const MOST_IMPORTS = 200;

/** Reads TOML files, and remembers whether all of them could be. */
class TomlReader {
  isKnown = true;
  syntaxError: ContainerRuntime['syntaxError'];

  constructor(private readonly files: NodeFiles) {}

  read(path: string): TomlFile[] {
    const file = this.files.read(path);
    this.isKnown &&= file !== 'unknown';
    try {
      return typeof file === 'string' ? [] : [{ ...file, table: parse(file.text, { integersAsBigInt: 'asNeeded' }) }];
    } catch (error) {
      this.isKnown = false;
      this.syntaxError ??= { file: path, line: error instanceof TomlError ? error.line : 0 };
      this.files.skip(path, { en: 'it is not valid TOML', zh: '不是有效的 TOML' });
      return [];
    }
  }

  list(folder: string, pattern?: RegExp): string[] {
    const paths = this.files.list(folder, pattern);
    this.isKnown &&= paths !== 'unknown';
    return present(paths) ?? [];
  }
}

function expand(reader: TomlReader, pattern: string): string[] {
  if (!pattern.includes('*')) return [pattern];
  const name = posix
    .basename(pattern)
    .replace(/[^\w*]/g, '\\$&')
    .replace(/\*+/g, '.*');
  return reader.list(posix.dirname(pattern), new RegExp(`^${name}$`));
}

/** The main file, then what it imports, breadth first. */
function containerdFiles(reader: TomlReader, main: string, version: string): TomlFile[] {
  const paths = new Set([main]);
  const read: TomlFile[] = [];
  for (const path of paths) {
    const [file] = reader.read(path);
    if (file) read.push(file);
    const usual = path === main && /^v?2\.(?:[2-9]|\d\d)/.test(version) ? '/etc/containerd/conf.d/*.toml' : undefined;
    for (const pattern of asList(valueAt(file?.table, 'imports') ?? usual))
      for (const imported of expand(reader, posix.resolve(posix.dirname(path), String(pattern))))
        if (paths.size < MOST_IMPORTS) paths.add(imported);
  }
  return read;
}

/** Several handlers may each have the key, so the one under this handler's table is sought. */
function lineOfDriver(text: string, handler: string): number | undefined {
  let table = '';
  const at = text.split('\n').findIndex((line) => {
    if (/^\s*\[/.test(line)) table = line.replace(/["'\s]/g, '');
    return /^[^#]*SystemdCgroup/.test(line) && table.includes(`.runtimes.${handler}.`);
  });
  return at + 1 || lineOf(text, /^[^#]*SystemdCgroup/);
}

function layersOf(machine: Machine, version: string | undefined) {
  const { files, supervisor } = machine;
  const flags = new Map(supervisor ? [] : flagList(processOf(machine, 'containerd')?.args ?? []));
  const folder = supervisor ? `${supervisor.dataDir}/agent/etc/containerd` : '/etc/containerd';
  const configFile = (flags.get('config') ?? flags.get('c'))?.value ?? `${folder}/config.toml`;
  const reader = new TomlReader(files);
  const all = containerdFiles(reader, configFile, version ?? '');
  const configVersion = Number(valueAt(all[0]?.table, 'version')) || undefined;
  const sections = all.flatMap((file) =>
    CRI_SECTIONS.toReversed().flatMap((name) => {
      const section = valueAt(file.table, 'plugins', name);
      return section ? { file, name, section } : [];
    }),
  );
  // containerd 1 lets an import replace the whole section; 2 merges it.
  const merges = version ? !/^v?1\./.test(version) : (configVersion ?? 0) >= 3;
  const find = (...path: string[]) =>
    (merges ? sections : sections.slice(-1))
      .map(({ file, name, section }) => ({ file, name, value: valueAt(section, ...path) }))
      .findLast(({ value }) => value !== undefined);
  const handler = asText(find('containerd', 'default_runtime_name')?.value) ?? 'runc';
  return { flags, folder, configFile, reader, all, configVersion, sections, find, handler };
}

/** Where containerd takes its default handler's cgroup driver from, or would if it were set. */
export function driverPlaceOf(machine: Machine, version: string | undefined) {
  const { configFile, configVersion, sections, find, handler } = layersOf(machine, version);
  const runtime = ['containerd', 'runtimes', handler];
  const deciding = find(...runtime, 'options', 'SystemdCgroup') ?? find(...runtime) ?? sections.at(-1);
  const usual = CRI_SECTIONS[(configVersion ?? 1) >= 3 ? 0 : configVersion === 2 ? 1 : 2] as string;
  return {
    file: deciding?.file.path ?? configFile,
    /** The keys that lead to the handler's table. */
    table: ['plugins', deciding?.name ?? usual, ...runtime],
    runtimeType: asText(find(...runtime, 'runtime_type')?.value),
    isLegacy: find('systemd_cgroup')?.value === true,
  };
}

/** `version` is containerd's own, if it told us. */
export function readContainerdConfig(machine: Machine, version: string | undefined): RuntimeConfig {
  const { files, supervisor } = machine;
  const { flags, folder, configFile, reader, all, configVersion, find, handler } = layersOf(machine, version);
  const systemd = find('containerd', 'runtimes', handler, 'options', 'SystemdCgroup');
  const binDirs = [find('cni', 'bin_dir'), find('cni', 'bin_dirs')].flatMap((one) => asList(one?.value));
  const root = flags.get('root')?.value ?? all.map(({ table }) => asText(valueAt(table, 'root'))).findLast(Boolean);
  const templates = ['config-v3.toml.tmpl', 'config.toml.tmpl'].map((name) => `${folder}/${name}`);
  // Without a file, containerd runs on its defaults; but K3s and RKE2 always write one, and a copy may just lack it.
  const isKnown = reader.isKnown && (all.length > 0 || version !== undefined);
  return {
    configFile,
    configVersion,
    template: supervisor && templates.find((path) => files.has(path)),
    syntaxError: reader.syntaxError,
    rootDir: root ?? (supervisor ? `${supervisor.dataDir}/agent/containerd` : '/var/lib/containerd'),
    cniConfigDir: asText(find('cni', 'conf_dir')?.value),
    cniBinDirs: binDirs.flatMap((one) => asText(one) ?? []),
    cgroupDriver: !isKnown
      ? 'unknown'
      : systemd
        ? {
            value: systemd.value === true ? 'systemd' : 'cgroupfs',
            from: 'file',
            file: systemd.file.path,
            line: lineOfDriver(systemd.file.text, handler),
          }
        : byDefault('cgroupfs'),
  };
}

export function readCrioConfig(machine: Machine): RuntimeConfig {
  const flags = new Map(flagList(processOf(machine, 'crio')?.args ?? []));
  const configFile = flags.get('config')?.value ?? '/etc/crio/crio.conf';
  const reader = new TomlReader(machine.files);
  const dropIns = reader.list(flags.get('config-dir')?.value ?? '/etc/crio/crio.conf.d');
  const all = [configFile, ...dropIns].flatMap((path) => reader.read(path));
  const find = (...path: string[]) =>
    all.map((file) => ({ file, value: valueAt(file.table, 'crio', ...path) })).findLast(({ value }) => value);
  const [flag, written] = [flags.get('cgroup-manager'), find('runtime', 'cgroup_manager')];
  const value = asDriver(flag?.value ?? (reader.isKnown && (written?.value ?? 'systemd')));
  const line = written && lineOf(written.file.text, /^\s*cgroup_manager/);
  const origin = flag ?? (written ? ({ from: 'file', file: written.file.path, line } as const) : byDefault(value));
  return {
    configFile,
    syntaxError: reader.syntaxError,
    rootDir: asText(find('root')?.value) ?? '/var/lib/containers/storage',
    cniConfigDir: asText(find('network', 'network_dir')?.value),
    cniBinDirs: asList(find('network', 'plugin_dirs')?.value).map(String),
    cgroupDriver: value ? { ...origin, value } : 'unknown',
  };
}

/** Docker's default depends on its version and on the host, so only a driver that is named is known. */
export function readDockerConfig(machine: Machine): RuntimeConfig {
  const flags = flagList(processOf(machine, 'dockerd')?.args ?? []);
  const shim = new Map(flagList(processOf(machine, 'cri-dockerd')?.args ?? []));
  const configFile = new Map(flags).get('config-file')?.value ?? '/etc/docker/daemon.json';
  const text = machine.files.text(configFile) ?? '';
  const config = parseJson(text.trim() || '{}');
  const driverIn = (option: unknown) => asDriver(/^native\.cgroupdriver=(\w+)/.exec(String(option))?.[1]);
  const flag = flags.findLast(([name, { value }]) => name === 'exec-opt' && driverIn(value))?.[1];
  const value = driverIn(flag?.value) ?? asList(valueAt(config, 'exec-opts')).map(driverIn).findLast(Boolean);
  const origin = flag ?? ({ from: 'file', file: configFile, line: lineOf(text, /native\.cgroupdriver/) } as const);
  return {
    configFile,
    syntaxError: config === undefined ? { file: configFile, line: 0 } : undefined,
    rootDir: asText(valueAt(config, 'data-root')) ?? '/var/lib/docker',
    cniConfigDir: shim.get('cni-conf-dir')?.value,
    cniBinDirs: shim.get('cni-bin-dir')?.value.split(','),
    cgroupDriver: value ? { ...origin, value } : 'unknown',
  };
}
