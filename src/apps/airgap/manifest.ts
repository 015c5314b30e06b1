import { createHash } from 'node:crypto';
import { z } from 'zod';
import { isDigest, type Platform, platformName } from './image.js';
import { parseJson } from './login.js';
import { type RegistryClient, Undecided } from './registry-client.js';

/** `incomplete`: the tag is there, but not all that it points to. */
export type Holding = { is: 'present' | 'absent' | 'incomplete' } | { is: 'other-platform'; platforms: string[] };

const text = z.string().nullish();
const digest = z.string().regex(/^[a-z0-9]+:[0-9a-f]{32,128}$/);
const PLATFORM = z.object({ os: text, architecture: z.string().min(1), variant: text });
const MANIFEST = z.union([
  z.object({ manifests: z.array(z.object({ digest, platform: PLATFORM.nullish().catch(undefined) })) }),
  z.object({ config: z.object({ digest, mediaType: text }) }),
  // Docker's first schema.
  PLATFORM,
]);

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
const HELM_CHART = 'application/vnd.cncf.helm.config.v1+json';
const DEEPEST = 3;
const MOST_CANDIDATES = 8;

const GARBLED = {
  en: 'the answer is not the manifest that was asked for. Check what stands in front of the registry',
  zh: '返回的内容不是所请求的 manifest。请检查镜像仓库前端的代理',
};

const platformOf = ({ os, architecture, variant }: z.infer<typeof PLATFORM>): Platform => ({
  os: os || 'linux',
  architecture,
  variant: variant || undefined,
});

/** A processor runs what was built for its own variant or an earlier one. */
const runsOn = (built: Platform, wanted: Platform): boolean =>
  built.os === wanted.os &&
  built.architecture === wanted.architecture &&
  (!built.variant || !wanted.variant || built.variant <= wanted.variant);

const judged = (built: Platform, wanted: Platform): Holding =>
  runsOn(built, wanted) ? { is: 'present' } : { is: 'other-platform', platforms: [platformName(built)] };

async function manifestAt(client: RegistryClient, repository: string, version: string) {
  const body = await client.read(repository, `manifests/${version}`, MANIFEST_TYPES);
  if (!body) return undefined;
  const [algorithm, sum] = version.split(':');
  const isIntact =
    !isDigest({ version }) ||
    createHash(algorithm === 'sha512' ? algorithm : 'sha256')
      .update(body)
      .digest('hex') === sum;
  const manifest = isIntact ? parseJson(body, MANIFEST) : undefined;
  if (!manifest) throw new Undecided(GARBLED);
  return manifest;
}

/** Whether a runtime on this platform would find the image. Layers are not asked for. Throws `Undecided`. */
export async function holdingOf(
  client: RegistryClient,
  repository: string,
  version: string,
  wanted: Platform,
  depth = 0,
): Promise<Holding> {
  const manifest = await manifestAt(client, repository, version);
  if (!manifest) return { is: depth ? 'incomplete' : 'absent' };
  if ('architecture' in manifest) return judged(platformOf(manifest), wanted);
  if ('config' in manifest) {
    if (manifest.config.mediaType === HELM_CHART) return { is: 'present' };
    const config = await client.read(repository, `blobs/${manifest.config.digest}`, '*/*');
    if (!config) return { is: 'incomplete' };
    const built = parseJson(config, PLATFORM);
    if (built) return judged(platformOf(built), wanted);
    throw new Undecided({
      en: 'its configuration names no platform. See whether it is an image',
      zh: '它的配置里没有平台信息。请确认它是不是镜像',
    });
  }
  if (depth >= DEEPEST) throw new Undecided(GARBLED);
  const entries = manifest.manifests.map((entry) => ({
    digest: entry.digest,
    built: entry.platform && platformOf(entry.platform),
  }));
  const candidates = entries.filter(({ built }) => !built || runsOn(built, wanted));
  // Attestations are listed as "unknown/unknown".
  const platforms = entries.flatMap(({ built }) =>
    built && built.os !== 'unknown' && !runsOn(built, wanted) ? platformName(built) : [],
  );
  let isIncomplete = false;
  for (const entry of candidates.slice(0, MOST_CANDIDATES)) {
    // A runtime goes by the index, even where an image's own configuration disagrees with it.
    const holding: Holding = entry.built
      ? { is: (await manifestAt(client, repository, entry.digest)) ? 'present' : 'incomplete' }
      : await holdingOf(client, repository, entry.digest, wanted, depth + 1);
    if (holding.is === 'present') return holding;
    if (holding.is === 'other-platform') platforms.push(...holding.platforms);
    else isIncomplete = true;
  }
  if (candidates.length > MOST_CANDIDATES) throw new Undecided(GARBLED);
  return isIncomplete || !platforms.length
    ? { is: 'incomplete' }
    : { is: 'other-platform', platforms: [...new Set(platforms)] };
}
