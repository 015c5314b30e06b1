import { connect } from 'node:net';
import type { Runtime } from '../../model/distro.js';
import type { Host, RuntimeAnswer, Sandbox } from '../../model/host/host.js';
import { answerOf } from '../../model/host/services.js';
import { present } from '../../model/lookup.js';
import { callRuntime, sandboxOf } from '../../sources/node/cri.js';
import type { Machine } from '../../sources/node/machine.js';
import { SECOND } from '../../text/time.js';
import { asCallError, call, encode, type Message } from '../../transport/grpc.js';
import { Failed } from '../run/halt.js';

/** How to reach the node's container runtime. Journals hold it. */
export interface RuntimeAt {
  name: Runtime;
  socket: string;
  api: RuntimeAnswer['api'];
}

const TIMEOUT = 15 * SECOND;

/** Undefined unless it answered the diagnosis. */
export function runtimeOf(host: Host, { files }: Machine): RuntimeAt | undefined {
  const [runtime, answer] = [present(host.runtime), answerOf(host)];
  return runtime && answer && { name: runtime.name, socket: files.locate(runtime.socket), api: answer.api };
}

function failure({ name }: RuntimeAt, method: string, error: unknown): Failed {
  const said = asCallError(error).message.slice(0, 400);
  return new Failed({
    en: `The call ${method} to ${name} failed: ${said}`,
    zh: `调用 ${name} 的 ${method} 失败：${said}`,
  });
}

/** Throws `Failed`, also for an answer that `read` cannot read. */
export const ask = <T>(
  runtime: RuntimeAt,
  method: string,
  read: (answer: Message) => T,
  { id = '', timeout = TIMEOUT } = {},
): Promise<T> =>
  callRuntime(runtime.socket, runtime.api, method, timeout, id ? encode({ 1: id }) : undefined)
    .then(read)
    .catch((error) => Promise.reject(failure(runtime, method, error)));

export const listSandboxes = (runtime: RuntimeAt): Promise<Sandbox[]> =>
  ask(runtime, 'ListPodSandbox', (answer) => answer.messages(1).map(sandboxOf));

/**
 * The ids of the sandboxes that CRI lists, and of those that only containerd's own records show: one that is still being
 * created, or that it failed to load after a restart.
 */
export async function knownSandboxes(runtime: RuntimeAt): Promise<Set<string>> {
  const target = {
    origin: 'http://localhost',
    options: { createConnection: () => connect({ path: runtime.socket }) },
    timeout: TIMEOUT,
    metadata: { 'containerd-namespace': 'k8s.io' },
  };
  const recorded = (method: string, request?: Uint8Array): Promise<string[]> =>
    call(target, `containerd.services.${method}`, request)
      .then((answer) => answer.messages(1).map((record) => record.text(1)))
      .catch((error) => (error.code === 'UNIMPLEMENTED' ? [] : Promise.reject(failure(runtime, method, error))));
  const lists = await Promise.all([
    listSandboxes(runtime).then((all) => all.map(({ id }) => id)),
    ...(runtime.name === 'containerd'
      ? [
          recorded('containers.v1.Containers/List', encode({ 1: 'labels."io.cri-containerd.kind"==sandbox' })),
          recorded('sandbox.v1.Store/List'),
        ]
      : []),
  ]);
  return new Set(lists.flat());
}

export interface Container {
  id: string;
  sandbox: string;
  name: string;
  attempt: number;
  /** One that is created may be about to start, and one in an unknown state may be running. */
  hasExited: boolean;
}

const EXITED = 2n;

export const listContainers = (runtime: RuntimeAt): Promise<Container[]> =>
  ask(runtime, 'ListContainers', (answer) =>
    answer.messages(1).map((one) => ({
      id: one.text(1),
      sandbox: one.text(2),
      name: one.message(3).text(1),
      attempt: Number(one.message(3).integer(2)),
      hasExited: one.integer(6) === EXITED,
    })),
  );
