import type { Observer } from '../../../engine/match/observe.js';
import { read } from '../../../engine/reading.js';
import type { OnScanned } from '../../../engine/scan/text-scan.js';
import { chunksOfBlob } from '../../../sources/bytes/blobs.js';
import { readFiles } from '../../../sources/files/read-files.js';
import { decodeText } from '../../../text/decode.js';
import { hostNamesIn } from '../../../text/masking/host-names.js';
import type { Given } from './protocol.js';

const MOST_NAMES = 200_000;

/** Reads the whole input for machines' names. It is slower than a diagnosis, so it waits until a post is asked for. */
export async function hostNamesOf(given: readonly Given[], observer: Observer): Promise<string[]> {
  const names = new Set<string>();
  const onScanned: OnScanned = ({ origin: { node } }, { bytes, start, end }) => {
    if (node) names.add(node);
    for (const name of hostNamesIn(decodeText(bytes.subarray(start, end))))
      if (names.size < MOST_NAMES) names.add(name);
  };
  const files = given.map(({ name, blob }) => ({
    source: name,
    file: blob,
    size: blob.size,
    chunks: chunksOfBlob(blob),
  }));
  const { state } = await read((sink) => readFiles(files, sink), observer, { onScanned });
  const nodes = [
    ...state.all('Node').map(({ metadata }) => metadata.name),
    ...state.all('Pod').map(({ spec }) => spec?.nodeName),
  ];
  for (const name of nodes) if (name) names.add(name);
  return [...names];
}
