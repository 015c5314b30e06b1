import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Reservation } from '../../model/host/host.js';
import { flushFolder } from '../files.js';
import { changedSincePlan, isSame, readLists } from '../objects.js';
import { runProgram } from '../programs.js';
import { Changed, Failed } from '../run/halt.js';
import { knownSandboxes, type RuntimeAt } from '../runtime/cri.js';
import { addressesInUse } from '../runtime/processes.js';
import type { Site } from '../site.js';
import type { StepBase, StepKind } from './kind.js';

export interface ReleaseAddresses extends StepBase {
  kind: 'release-addresses';
  /** The network's folder in host-local's store. */
  folder: string;
  /** host-local, whose DEL takes the store's lock and goes by owner, so that it never frees a reassigned address. */
  program: string;
  runtime: RuntimeAt;
  /** The node, if its pods can be listed. */
  node: string | undefined;
  reservations: Reservation[];
}

/** By address. `content` is in base64. */
type Kept = Record<string, { content: string; mode: number; uid: number; gid: number; modifiedAt: number }>;

function ownerAt(path: string): string | undefined {
  try {
    return fs.readFileSync(path, 'utf8').trim().split(/\r?\n/)[0];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

const remainingOf = ({ folder, reservations }: ReleaseAddresses): Reservation[] =>
  reservations.filter(({ address, owner }) => ownerAt(join(folder, address)) === owner);

async function addressesOfPods(node: string, site: Site): Promise<string[]> {
  const state = await readLists([{ kind: 'Pod', fieldSelector: `spec.nodeName=${node}` }], site);
  if (!state.isListed('Pod'))
    throw new Failed({ en: "The node's pods could not be listed again.", zh: '未能再次列出该节点上的 Pod。' });
  const live = state.all('Pod').filter(({ status }) => !/^(?:Succeeded|Failed)$/.test(status?.phase ?? ''));
  return live.flatMap(({ status }) => status?.podIPs?.flatMap(({ ip }) => ip ?? []) ?? []);
}

/** The second reading of everything that the plan went by. */
async function check(step: ReleaseAddresses, site: Site): Promise<void> {
  const { folder, runtime, node } = step;
  const ofPods = node ? await addressesOfPods(node, site) : [];
  const used = new Set([...ofPods, ...((site.machine && addressesInUse(site.machine)) ?? [])]);
  const sandboxes = await knownSandboxes(runtime);
  for (const { address, owner, reservedAt } of remainingOf(step)) {
    if (sandboxes.has(owner) || used.has(address))
      throw new Changed({ en: `${address} has turned out to be in use.`, zh: `发现 ${address} 正在使用中。` });
    const path = join(folder, address);
    if (Math.floor(fs.statSync(path).mtimeMs) !== reservedAt) throw new Changed(changedSincePlan(path));
  }
}

const draftIn = (folder: string): string => join(folder, '.kubevet-draft');

/** A link fails if the name is taken, as host-local's own exclusive creation does, and never shows half a file. */
function reserveAgain(folder: string, address: string, { content, mode, uid, gid, modifiedAt }: Kept[string]): void {
  const draft = draftIn(folder);
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, Buffer.from(content, 'base64'), { flag: 'wx', mode: 0o600 });
    fs.chownSync(draft, uid, gid);
    fs.chmodSync(draft, mode);
    fs.utimesSync(draft, modifiedAt / 1000, modifiedAt / 1000);
    fs.linkSync(draft, join(folder, address));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** As `10.42.0.3-10.42.0.9, 10.42.0.12`, in lines that fit a terminal. */
function listOf(reservations: readonly Reservation[]): string {
  const runs: string[][] = [];
  for (const { address } of reservations) {
    const isNext = runs.at(-1)?.at(-1) === address.replace(/(?<=\.)\d+$/, (last) => String(Number(last) - 1));
    if (isNext) runs.at(-1)?.push(address);
    else runs.push([address]);
  }
  const words = runs.map((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run[0])).join(', ');
  return (words.match(/\S.{0,70}(?:,|$)/g) ?? []).map((line) => `- ${line}`).join('\n');
}

export const releaseAddresses: StepKind<ReleaseAddresses, Kept> = {
  name: 'release-addresses',
  scope: 'node',
  describe: ({ folder, program, reservations }) => ({
    text: {
      en: `Release these reservations in ${folder} (${reservations.length} in all), each by a DEL call to ${program}`,
      zh: `逐个调用 ${program} 的 DEL，释放 ${folder} 中的以下地址（共 ${reservations.length} 个）`,
    },
    diff: listOf(reservations),
  }),
  isDone: async (step) => !remainingOf(step).length,
  // More reservations come of age while the question waits.
  isPartOf: (step, offered) =>
    step.folder === offered.folder &&
    remainingOf(step).every((one) => offered.reservations.some((other) => isSame(one, other))),
  check: (step, { site }) => check(step, site),
  async backUp(step) {
    const entries = remainingOf(step).map(({ address }) => {
      const path = join(step.folder, address);
      const { mode, uid, gid, mtimeMs } = fs.statSync(path);
      return [
        address,
        { content: fs.readFileSync(path, 'base64'), mode: mode & 0o7777, uid, gid, modifiedAt: mtimeMs },
      ];
    });
    return Object.fromEntries(entries);
  },
  async apply(step) {
    const { folder, program } = step;
    // DEL ignores the range, but wants a valid one; Canal's "usePodCidr" is none.
    const ipam = { type: 'host-local', dataDir: dirname(folder), subnet: '192.0.2.0/24' };
    const input = JSON.stringify({ cniVersion: '0.3.1', name: basename(folder), ipam });
    for (const { address, owner, interface: device = 'eth0' } of step.reservations) {
      if (ownerAt(join(folder, address)) !== owner) continue;
      const env = { CNI_COMMAND: 'DEL', CNI_CONTAINERID: owner, CNI_IFNAME: device, CNI_PATH: dirname(program) };
      await runProgram({ argv: [program], env, input, seconds: 30 });
      // host-local reports success even where it could not remove the file.
      if (ownerAt(join(folder, address)) === owner)
        throw new Failed({
          en: `host-local did not release ${address}. Check that ${folder} can be written to.`,
          zh: `host-local 未能释放 ${address}。请检查 ${folder} 是否可写。`,
        });
    }
  },
  undoing({ folder }) {
    const vacantOf = (kept: Kept) => Object.entries(kept).filter(([address]) => !fs.existsSync(join(folder, address)));
    return {
      how: 'restore',
      text: {
        en: `Put the reservations back in ${folder}, except addresses that pods have taken since`,
        zh: `恢复 ${folder} 中的占用记录；此后已分配给 Pod 的地址保持不变`,
      },
      targets: [folder],
      whatIsThere: async (_, { backup }) => (vacantOf(backup).length ? 'ours' : 'original'),
      async restore(_, { backup }) {
        for (const [address, file] of vacantOf(backup)) reserveAgain(folder, address, file);
        flushFolder(folder);
      },
      tidy: () => fs.rmSync(draftIn(folder), { force: true }),
    };
  },
};
