import { connect } from 'node:net';
import type { CgroupDriver, RuntimeAnswer, Sandbox } from '../../model/host/host.js';
import { asCallError, CallError, call, type Message } from '../../transport/grpc.js';
import { asText, parseJson, valueAt } from './settings.js';

// The field numbers are those of k8s.io/cri-api's api.proto, and are the same in v1 and v1alpha2.

const VERBOSE = Uint8Array.of(0x08, 1);

export interface CriReading {
  name: string;
  answer: RuntimeAnswer;
  /** containerd's settings as it runs with them. They may hold registry passwords, and go no further than the reader. */
  config: unknown;
  /** Why the sandboxes are unknown. */
  listFailure: CallError | undefined;
}

/** Calls a method of the runtime service on a unix socket. */
export function callRuntime(socket: string, api: string, method: string, timeout: number, request?: Uint8Array) {
  const options = { createConnection: () => connect({ path: socket }) };
  return call({ origin: 'http://localhost', options, timeout }, `runtime.${api}.RuntimeService/${method}`, request);
}

export function sandboxOf(item: Message): Sandbox {
  const metadata = item.message(2);
  return {
    id: item.text(1),
    pod: metadata.text(1),
    uid: metadata.text(2),
    namespace: metadata.text(3),
    attempt: Number(metadata.integer(4)),
    isReady: item.integer(3) === 0n,
    createdAt: Number(item.integer(4) / 1_000_000n),
  };
}

function driverInConfig(config: unknown): CgroupDriver | undefined {
  const handler = asText(valueAt(config, 'containerd', 'defaultRuntimeName'));
  const runtime = handler && valueAt(config, 'containerd', 'runtimes', handler);
  if (!runtime) return undefined;
  return valueAt(runtime, 'options', 'SystemdCgroup') || valueAt(config, 'systemdCgroup') ? 'systemd' : 'cgroupfs';
}

/** Asks a runtime about itself and its sandboxes, with calls that only read. */
export async function askRuntime(socket: string, timeout: number): Promise<CriReading | CallError> {
  let api: RuntimeAnswer['api'] = 'v1';
  const ask = <T>(method: string, read: (answer: Message) => T, request?: Uint8Array): Promise<T | CallError> =>
    callRuntime(socket, api, method, timeout, request).then(read).catch(asCallError);
  const identify = () => ask('Version', (answer) => ({ name: answer.text(2), version: answer.text(3) }));
  let identity = await identify();
  if (identity instanceof CallError && identity.code === 'UNIMPLEMENTED') {
    api = 'v1alpha2';
    identity = await identify();
  }
  if (identity instanceof CallError) return identity;
  const readStatus = (answer: Message) => ({
    conditions: answer
      .message(1)
      .messages(1)
      .map((one) => ({ type: one.text(1), isTrue: one.integer(2) > 0n, message: one.text(4) })),
    config: parseJson(
      answer
        .messages(2)
        .find((entry) => entry.text(1) === 'config')
        ?.text(2),
    ),
  });
  const [status, named, sandboxes] = await Promise.all([
    ask('Status', readStatus, VERBOSE),
    ask('RuntimeConfig', (answer) =>
      answer.has(1) ? (answer.message(1).integer(1) ? 'cgroupfs' : 'systemd') : undefined,
    ),
    ask('ListPodSandbox', (answer) => answer.messages(1).map(sandboxOf)),
  ]);
  const { conditions = [], config = undefined } = status instanceof CallError ? {} : status;
  const isUnanswered = named instanceof CallError && named.code !== 'UNIMPLEMENTED';
  return {
    name: identity.name,
    config,
    listFailure: sandboxes instanceof CallError ? sandboxes : undefined,
    answer: {
      api,
      version: identity.version,
      conditions,
      cgroupDriver: typeof named === 'string' ? named : driverInConfig(config),
      namesDriver: isUnanswered ? 'unknown' : typeof named === 'string',
      sandboxes: sandboxes instanceof CallError ? 'unknown' : sandboxes,
    },
  };
}
