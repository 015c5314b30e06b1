import { present } from '../lookup.js';
import type { Observation } from '../observation.js';
import type { CgroupDriver, Host } from './host.js';
import { observationOnHost, originOf } from './observation.js';
import { answerOf } from './services.js';

interface CgroupDrivers {
  kubelet: CgroupDriver | undefined;
  runtime: CgroupDriver | undefined;
  /** Whether the kubelet uses the runtime's answer in place of its own setting. */
  isTakenFromRuntime: boolean | 'unknown';
}

/** The drivers in effect. A running runtime's own word outranks its files. */
export function cgroupDriversOf(host: Host): CgroupDrivers {
  const [kubelet, runtime, answer] = [present(host.kubelet), present(host.runtime), answerOf(host)];
  const theirs = answer?.cgroupDriver ?? (runtime && present(runtime.cgroupDriver)?.value);
  const conditions = [kubelet?.followsRuntime ?? 'unknown', answer?.namesDriver ?? 'unknown'];
  const isTakenFromRuntime = conditions.includes(false) ? false : conditions.includes('unknown') ? 'unknown' : true;
  const own = kubelet && present(kubelet.cgroupDriver)?.value;
  return { kubelet: isTakenFromRuntime === true ? theirs : own, runtime: theirs, isTakenFromRuntime };
}

export function mismatchedCgroups(host: Host): Observation[] {
  const [kubelet, runtime] = [present(host.kubelet), present(host.runtime)];
  if (!kubelet || !runtime) return [];
  const drivers = cgroupDriversOf(host);
  const lacksSystemd = host.kernel.hasSystemd === false && drivers.runtime === 'systemd';
  const differ = drivers.kubelet && drivers.runtime && drivers.kubelet !== drivers.runtime;
  // Differing files are harmless where the kubelet asks the runtime. Only a copy of a node is judged without knowing.
  const isInDoubt = drivers.isTakenFromRuntime === 'unknown';
  if (!lacksSystemd && (!differ || (isInDoubt && runtime.answer !== 'unasked'))) return [];
  const [ours, theirs] = [present(kubelet.cgroupDriver), present(runtime.cgroupDriver)];
  const isRunning = answerOf(host)?.cgroupDriver !== undefined;
  const isUnapplied = theirs !== undefined && theirs.value !== drivers.runtime;
  const isSure = isRunning && (lacksSystemd || !ours?.isNewerThanProcess);
  const mayBeHarmless = !lacksSystemd && isInDoubt && (runtime.configVersion ?? 0) >= 3;
  const kubeletSetting = drivers.isTakenFromRuntime === true ? undefined : ours && originOf(ours);
  const runtimeSetting = isUnapplied ? undefined : theirs && originOf(theirs);
  const side = (name: string, driver = 'unknown', origin?: string): string =>
    `${name}: ${driver}${origin ? ` (${origin})` : ''}`;
  const sides = [side('kubelet', drivers.kubelet, kubeletSetting), side(runtime.name, drivers.runtime, runtimeSetting)];
  const text = [...sides, ...(lacksSystemd ? ['systemd is not running'] : [])].join('; ');
  return [
    observationOnHost(host, theirs?.file ?? runtime.configFile, text, {
      line: theirs?.line ?? 0,
      confidence: isSure ? 'confirmed' : mayBeHarmless ? 'possible' : 'likely',
      facts: {
        kubeletDriver: drivers.kubelet,
        runtimeDriver: drivers.runtime,
        kubeletSetting,
        runtimeSetting,
        runtime: runtime.name,
        runtimeConfig: runtime.template ?? theirs?.file ?? runtime.configFile,
        systemd: lacksSystemd ? 'absent' : undefined,
        // Without systemd both sides must leave it. With it, the side that does not use it is the one to change.
        change: lacksSystemd ? 'both' : drivers.kubelet === 'cgroupfs' ? 'kubelet' : 'runtime',
        unapplied: isUnapplied ? theirs.value : undefined,
      },
    }),
  ];
}
