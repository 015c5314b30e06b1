import { readFileSync } from 'node:fs';
import type { Etcd } from '../../model/host/host.js';
import { SECOND } from '../../text/time.js';
import { CallError, call, callForEach, encode, type GrpcTarget, Message } from '../../transport/grpc.js';
import { Changed, Failed, NotYet } from '../run/halt.js';

// The field numbers are those of etcd's api/etcdserverpb/rpc.proto.

/** This node's own etcd member; its peers are never dialled. Journals hold it. */
export interface Member {
  /** In hexadecimal, as etcdctl prints it. */
  id: string;
  endpoint: string;
  client: Etcd['client'];
}

const USUAL_SECONDS = 15;
/** For what goes through the whole database. */
export const LONG_SECONDS = 900;
export const NOSPACE = 1n;

function targetOf({ endpoint, client }: Member, seconds: number): GrpcTarget {
  const [ca, cert, key] = client
    ? [client.authority, client.certificate, client.key].map((path) => readFileSync(path))
    : [];
  return { origin: endpoint, options: client && { ca, cert, key }, timeout: seconds * SECOND };
}

function explain(method: string, error: unknown): never {
  if (!(error instanceof CallError)) throw error;
  const [name, said] = [method.split('/')[1], error.message.slice(0, 400)];
  // etcd goes on with a call that we have stopped waiting for.
  if (error.code === 'ETIMEDOUT')
    throw new NotYet({ en: `etcd has not answered ${name} yet.`, zh: `etcd 尚未响应 ${name} 请求。` });
  throw new Failed({ en: `etcd's ${name} failed: ${said}`, zh: `etcd 的 ${name} 请求失败：${said}` });
}

export const askMember = (
  member: Member,
  method: string,
  fields: Record<number, bigint> = {},
  seconds = USUAL_SECONDS,
) => call(targetOf(member, seconds), `etcdserverpb.${method}`, encode(fields)).catch((error) => explain(method, error));

/** The database, then its SHA-256, in pieces. */
export function streamSnapshot(member: Member, onPiece: (piece: Uint8Array) => void): Promise<void> {
  const method = 'Maintenance/Snapshot';
  return callForEach(targetOf(member, LONG_SECONDS), `etcdserverpb.${method}`, new Uint8Array(), (bytes) =>
    onPiece(new Message(bytes).bytes(3)),
  ).catch((error) => explain(method, error));
}

/** Throws `Changed` unless this is still the member that was planned for, with a leader and sound data. */
export async function statusOf(member: Member) {
  const status = await askMember(member, 'Maintenance/Status');
  const header = status.message(1);
  if (header.integer(2).toString(16) !== member.id)
    throw new Changed({
      en: `${member.endpoint} is no longer the etcd member ${member.id}.`,
      zh: `${member.endpoint} 已不再是 etcd 成员 ${member.id}。`,
    });
  if (!status.integer(4)) throw new Changed({ en: 'etcd has no leader.', zh: 'etcd 没有 leader。' });
  if (status.texts(8).some((error) => error.includes('CORRUPT')))
    throw new Changed({ en: 'etcd reports that its data is corrupt.', zh: 'etcd 报告数据已损坏。' });
  return { revision: header.integer(3), bytes: Number(status.integer(3)), bytesInUse: Number(status.integer(9)) };
}

/** The members in whose names NOSPACE is raised. While it is for any, the whole cluster refuses writes. */
export async function fullMembersOf(member: Member): Promise<string[]> {
  const alarms = (await askMember(member, 'Maintenance/Alarm')).messages(2);
  return alarms.flatMap((alarm) => (alarm.integer(2) === NOSPACE ? alarm.integer(1).toString(16) : [])).sort();
}
