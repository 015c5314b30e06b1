/** For each chunk that came straight from a file, where that file's next is to be read to. */
export const destinations = new WeakMap<Uint8Array, { next?: Uint8Array | undefined }>();

/** Has the chunk after this one read into `room`, which saves a copy. It does nothing for a chunk from elsewhere. */
export function readNextInto(chunk: Uint8Array, room: Uint8Array): void {
  const destination = destinations.get(chunk);
  if (destination) destination.next = room.length ? room : undefined;
}
