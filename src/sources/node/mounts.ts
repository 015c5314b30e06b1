import { posix } from 'node:path';
import type { NodeFiles } from './node-files.js';

interface Mount {
  device: string;
  /** The folder of the file system that is mounted. */
  root: string;
  point: string;
}

const unescaped = (path: string): string =>
  path.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));

const mountsOf = (files: NodeFiles, pid: number): Mount[] =>
  [...(files.quietly().text(`/proc/${pid}/mountinfo`) ?? '').matchAll(/^\d+ \d+ (\S+) (\S+) (\S+)/gm)].map(
    ([, device = '', root = '', point = '']) => ({ device, root: unescaped(root), point: unescaped(point) }),
  );

const isWithin = (path: string, folder: string): boolean => !/^\.\.(?:\/|$)/.test(posix.relative(folder, path));
const moved = (path: string, from: string, to: string): string => posix.join(to, posix.relative(from, path));

/** Where a path that a process sees is on the node, if it is in a folder that the node shares with its container. */
export function pathOnNode(files: NodeFiles, pid: number, path: string): string | undefined {
  const holding = mountsOf(files, pid).filter(({ point }) => path.startsWith('/') && isWithin(path, point));
  const own = holding.sort((a, b) => a.point.length - b.point.length).at(-1);
  if (!own || own.point === '/') return undefined;
  const onDevice = moved(path, own.point, own.root);
  const places = mountsOf(files, 1)
    .filter(({ device, root }) => device === own.device && isWithin(onDevice, root))
    .map(({ root, point }) => moved(onDevice, root, point))
    .filter((place) => files.has(place));
  return places.find((place) => place === path) ?? places[0];
}
