import type { Given } from './protocol.js';

/** In the order in which the command line walks a folder. */
const inOrder = (files: Given[]): Given[] =>
  files.sort((a, b) => (a.name.replaceAll('/', '\0') < b.name.replaceAll('/', '\0') ? -1 : 1));

export const chosenFiles = (list: Iterable<File>): Given[] =>
  inOrder([...list].map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob })));

async function filesUnder(entry: FileSystemEntry): Promise<Given[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.replace(/^\//, ''), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Given[][] = [];
  // A folder's entries come in batches, until one is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

/** The files that were dropped, and all that are in the folders that were. It rejects if a folder cannot be listed. */
export async function droppedFiles({ items }: DataTransfer): Promise<Given[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : chosenFiles(file ? [file] : []);
  });
  return inOrder((await Promise.all(found)).flat());
}
