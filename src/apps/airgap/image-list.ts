import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { reasonFor } from '../../text/failure.js';
import { InputError } from '../../text/input-error.js';
import { readSavedText } from '../fleet/given-files.js';
import { type Image, parseImage } from './image.js';

export interface ImageList {
  /** Its path or address. */
  source: string;
  images: Image[];
}

const MOST_IMAGES = 20_000;
const RELEASE_LIST = /^(?:rancher|rke2|k3s)-images(?!.*windows).*\.txt$/;

function imageIn(line: string): Image | undefined {
  const [name = '', sources = '', ...rest] = line.replace(/^- /, '').trim().split(/\s+/);
  // After an image come the charts that need it. A second image, or a column of "docker images", would go unchecked.
  if (rest.length || sources.includes('/') || (sources && !/[:@]/.test(name))) return undefined;
  return parseImage(name.replace(/^(["'])(.*)\1$/, '$2'), sources ? sources.split(',') : []);
}

/** One image a line. A line that is none is an error: left out, it would pass for present. */
export function parseImageList(text: string, source: string): ImageList {
  const images = text.split(/\r\n?|\n/).flatMap((written, i) => {
    // Lists that were joined keep their byte order marks.
    const line = written
      .replace(/[\ufeff\u200b]/g, '')
      .replace(/(?:^|\s)#.*/, '')
      .trim();
    const image = line ? imageIn(line) : [];
    if (image) return image;
    const shown = line.slice(0, 80);
    throw new InputError({
      en: `${source}:${i + 1}: "${shown}" is not an image's name. A list has one on each line, such as rancher/shell:v0.2.1; correct the line, or download the list again.`,
      zh: `${source} 第 ${i + 1} 行：“${shown}”不是镜像名。列表应每行一个镜像，如 rancher/shell:v0.2.1；请修正该行，或重新下载列表。`,
    });
  });
  if (images.length && images.length <= MOST_IMAGES) return { source, images };
  throw new InputError(
    images.length
      ? { en: `${source} names more than 20,000 images. Split it.`, zh: `${source} 里的镜像超过 20,000 个，请拆分。` }
      : { en: `${source} names no image. Download it again.`, zh: `${source} 里没有任何镜像。请重新下载。` },
  );
}

function filesAt(path: string): string[] {
  try {
    if (path === '-' || !statSync(path).isDirectory()) return [path];
    const names = readdirSync(path).filter((name) => RELEASE_LIST.test(name));
    if (names.length) return names.sort().map((name) => join(path, name));
    throw new InputError({
      en: 'the folder has no rancher-images*.txt, rke2-images*.txt or k3s-images.txt. Name the file',
      zh: '目录里没有 rancher-images*.txt、rke2-images*.txt 或 k3s-images.txt。请直接指定文件',
    });
  } catch (error) {
    const { en, zh } = reasonFor(error);
    throw new InputError({ en: `Cannot read ${path}: ${en}.`, zh: `无法读取 ${path}：${zh}。` });
  }
}

/** Files, standard input, and the release lists in folders. */
export async function readImageLists(paths: readonly string[]): Promise<ImageList[]> {
  const lists: ImageList[] = [];
  for (const file of paths.flatMap(filesAt)) lists.push(parseImageList(await readSavedText(file), file));
  return lists;
}
