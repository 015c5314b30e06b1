import type { Observer } from '../../diagnosis/observe.js';
import { decodeText } from '../../evidence/decode.js';
import { hostNamesIn } from '../../evidence/host-names.js';
import { chunksOfBlob } from '../../sources/blobs.js';
import { Intake } from '../../sources/intake.js';
import { readFiles } from '../../sources/read-files.js';
import type { OnScanned } from '../../sources/watched-scan.js';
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
  const { state } = await readFiles(files, new Intake(observer, { workers: 0, onScanned }));
  const nodes = [
    ...state.all('Node').map(({ metadata }) => metadata.name),
    ...state.all('Pod').map(({ spec }) => spec?.nodeName),
  ];
  for (const name of nodes) if (name) names.add(name);
  return [...names];
}
