import { connect, type SecureClientSessionOptions } from 'node:http2';
import protobuf from 'protobufjs/minimal.js';

/** A protobuf message read without its schema: the caller knows the numbers of the few fields that it wants. */
export class Message {
  private readonly fields = new Map<number, (Uint8Array | bigint)[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = protobuf.Reader.create(bytes);
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      const values = this.fields.get(tag >>> 3) ?? [];
      this.fields.set(tag >>> 3, values);
      if ((tag & 7) === 2) values.push(reader.bytes());
      else if (tag & 7) reader.skipType(tag & 7);
      else values.push(BigInt(reader.uint64().toString()));
    }
  }

  private blobs(field: number): Uint8Array[] {
    return this.fields.get(field)?.filter((value) => typeof value === 'object') ?? [];
  }

  has(field: number): boolean {
    return this.fields.has(field);
  }

  integer(field: number): bigint {
    return this.fields.get(field)?.findLast((value) => typeof value === 'bigint') ?? 0n;
  }

  bytes(field: number): Uint8Array {
    return this.blobs(field).at(-1) ?? new Uint8Array();
  }

  texts(field: number): string[] {
    return this.blobs(field).map((bytes) => Buffer.from(bytes).toString());
  }

  text(field: number): string {
    return this.texts(field).at(-1) ?? '';
  }

  messages(field: number): Message[] {
    return this.blobs(field).map((bytes) => new Message(bytes));
  }

  message(field: number): Message {
    return new Message(this.blobs(field).at(-1));
  }
}

/** `code` is Node's for a failed connection, `UNIMPLEMENTED`, `ETIMEDOUT`, or `GRPC_` and the status. */
export class CallError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface GrpcTarget {
  origin: string;
  options?: SecureClientSessionOptions | undefined;
  timeout: number;
  metadata?: Record<string, string> | undefined;
}

/** A request, from its fields by number. */
export function encode(fields: Record<number, string | bigint>): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [field, value] of Object.entries(fields)) {
    if (typeof value === 'string') writer.uint32((Number(field) << 3) | 2).string(value);
    else writer.uint32(Number(field) << 3).uint64(value.toString());
  }
  return writer.finish();
}

const LARGEST_ANSWER = 64 << 20;
const FRAME_HEADER = 5;
const MALFORMED = 'the answer is malformed';

/**
 * One call, on a connection of its own, that may be answered with many messages. `method` is as
 * `runtime.v1.RuntimeService/Version`. What `onMessage` throws ends the call.
 */
export function callForEach(
  { origin, options, timeout, metadata }: GrpcTarget,
  method: string,
  request: Uint8Array,
  onMessage: (bytes: Buffer) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const session = connect(origin, options);
    const abort = (error: unknown): void => {
      clearTimeout(timer);
      session.destroy();
      reject(error);
    };
    const fail = (code: string, message: string): void => abort(new CallError(code, message));
    const timer = setTimeout(() => fail('ETIMEDOUT', `no answer in ${timeout / 1000} s`), timeout);
    const onError = (error: NodeJS.ErrnoException): void => {
      const { code = 'EPROTO', message } = (error.cause ?? error) as NodeJS.ErrnoException;
      fail(code, message);
    };
    session.on('error', onError);
    const headers = { ':method': 'POST', ':path': `/${method}`, 'content-type': 'application/grpc', te: 'trailers' };
    const stream = session.request({ ...headers, ...metadata }).on('error', onError);
    const answer: Record<string, unknown> = {};
    let chunks: Buffer[] = [];
    let [length, needed] = [0, FRAME_HEADER];
    const takeFrames = (): void => {
      let bytes = Buffer.concat(chunks);
      for (;;) {
        needed = FRAME_HEADER + (bytes.length < FRAME_HEADER ? 0 : bytes.readUInt32BE(1));
        if (needed > LARGEST_ANSWER) throw new CallError('EPROTO', 'the answer is too large');
        if (bytes.length < needed) break;
        onMessage(bytes.subarray(FRAME_HEADER, needed));
        bytes = bytes.subarray(needed);
      }
      [chunks, length] = [[bytes], bytes.length];
    };
    stream.on('response', (more) => Object.assign(answer, more)).on('trailers', (more) => Object.assign(answer, more));
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      try {
        if (length >= needed && !session.destroyed) takeFrames();
      } catch (error) {
        abort(error);
      }
    });
    stream.on('close', () => {
      const status = answer['grpc-status'];
      if (status !== '0')
        return fail(
          status === '12' ? 'UNIMPLEMENTED' : `GRPC_${status}`,
          String(answer['grpc-message'] ?? 'no answer'),
        );
      // A list that is cut short must never pass for a short list.
      if (length) return fail('EPROTO', MALFORMED);
      resolve();
      clearTimeout(timer);
      session.close();
    });
    const header = Buffer.alloc(FRAME_HEADER);
    header.writeUInt32BE(request.length, 1);
    stream.end(Buffer.concat([header, request]));
  });
}

/** A call that is answered with one message. */
export async function call(target: GrpcTarget, method: string, request: Uint8Array = new Uint8Array()) {
  let only: Buffer | undefined;
  await callForEach(target, method, request, (bytes) => {
    if (only) throw new CallError('EPROTO', MALFORMED);
    only = bytes;
  });
  try {
    if (!only) throw new RangeError();
    return new Message(only);
  } catch {
    throw new CallError('EPROTO', MALFORMED);
  }
}

/** For `.catch`: the failure as a value. Bytes that are no protobuf fail only when they are read. */
export function asCallError(error: unknown): CallError {
  return error instanceof CallError ? error : new CallError('EPROTO', (error as Error).message);
}
