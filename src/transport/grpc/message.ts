import protobuf from 'protobufjs/light.js';

interface Scalars {
  string: string;
  bytes: Uint8Array;
  bool: boolean;
  /** Enums too. */
  int32: number;
  uint32: number;
  int64: bigint;
  uint64: bigint;
}

/** Its number and type, as in a .proto file. */
type Field = readonly [number: number, type: keyof Scalars | Fields, rule?: 'repeated'];

/** A protobuf message, by the few fields that we use. The others are skipped. */
export interface Fields {
  readonly [name: string]: Field;
}

type One<T> = T extends keyof Scalars ? Scalars[T] : T extends Fields ? Message<T> : never;

/** A scalar that was not sent is zero or empty, and a message that was not sent is null. */
export type Message<F extends Fields> = {
  [Name in keyof F]: F[Name][2] extends 'repeated'
    ? One<F[Name][1]>[]
    : One<F[Name][1]> | (F[Name][1] extends string ? never : null);
};

function typeOf(fields: Fields, name: string): protobuf.Type {
  const type = new protobuf.Type(name);
  for (const [field, [number, kind, rule]] of Object.entries(fields)) {
    if (typeof kind !== 'string') type.add(typeOf(kind, `Field${number}`));
    type.add(new protobuf.Field(field, number, typeof kind === 'string' ? kind : `Field${number}`, rule));
  }
  return type;
}

export interface Codec<F extends Fields> {
  encode(message: Partial<Message<F>>): Buffer;
  decode(bytes: Uint8Array): Message<F>;
}

export function codecOf<F extends Fields>(fields: F): Codec<F> {
  const type = typeOf(fields, 'Message');
  new protobuf.Root().add(type);
  return {
    encode: (message) => Buffer.from(type.encode(type.fromObject(message)).finish()),
    decode: (bytes) => type.toObject(type.decode(bytes), { defaults: true, longs: BigInt }) as Message<F>,
  };
}
