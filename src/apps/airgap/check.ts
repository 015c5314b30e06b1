import { inTurns } from '../../sources/cluster/reader.js';
import type { Reason } from '../../text/input-error.js';
import type { Language } from '../../text/language.js';
import { safe } from '../../text/masking/redact.js';
import { distinct, type Image, type Platform, platformName } from './image.js';
import { type Login, savedLogin } from './login.js';
import { type Holding, holdingOf } from './manifest.js';
import { baseOf, type RegistryAddress, repositoriesOf } from './registry-address.js';
import { RegistryClient, Undecided } from './registry-client.js';
import { WebClient, type WebOptions } from './web-client.js';

export interface CheckOptions extends WebOptions {
  registry: RegistryAddress;
  platform: Platform;
  /** By default, what docker or Podman saved for the registry. */
  login?: Login | undefined;
  /** Images asked for at once. 8 by default. */
  concurrency?: number | undefined;
  lang?: Language | undefined;
  onProgress?: ((done: number, all: number) => void) | undefined;
}

/** What `kubevet airgap check -o json` prints. Images are named as their list names them. */
export interface RegistryCheck {
  schemaVersion: 1;
  registry: string;
  platform: string;
  checked: number;
  present: number;
  /** `reason` is in the user's language, and `code` is for programs. */
  missing: { image: string; reason: string; code: Exclude<Holding['is'], 'present'> }[];
  /** Denied or failed: neither missing nor present. */
  unknown: { image: string; reason: string }[];
  /** Present, but not where a mirror in registries.yaml would look. */
  elsewhere: { image: string; repository: string }[];
}

type Verdict = (Holding & { elsewhere?: string }) | { is: 'unknown'; reason: Reason };

async function verdictOn(image: Image, client: RegistryClient, { registry, platform }: CheckOptions): Promise<Verdict> {
  const ask = (repository: string): Promise<Verdict> =>
    holdingOf(client, repository, image.version, platform).catch((error: unknown) => {
      if (error instanceof Undecided) return { is: 'unknown', reason: error.reason };
      throw error;
    });
  const [usual, other] = repositoriesOf(image, registry) as [string, string?];
  const verdict = await ask(usual);
  if (verdict.is === 'present' || !other) return verdict;
  const second = await ask(other);
  if (second.is === 'present') return { is: 'present', elsewhere: other };
  return verdict.is === 'absent' && second.is !== 'unknown' ? second : verdict;
}

function lackOf(holding: Holding, wanted: string): Reason {
  if (holding.is === 'other-platform') {
    const others = holding.platforms.slice(0, 8).join(', ').slice(0, 200);
    return {
      en: `only for another architecture: ${others}, not ${wanted}`,
      zh: `架构不符：只有 ${others}，没有 ${wanted}`,
    };
  }
  return holding.is === 'absent'
    ? { en: 'not found in the registry', zh: '镜像仓库里没有' }
    : { en: `its tag is there, but not its content for ${wanted}`, zh: `标签存在，但缺少 ${wanted} 的内容` };
}

/** Asks a registry for each image. It only reads, and contacts no host that a list names. */
export async function checkRegistry(listed: readonly Image[], options: CheckOptions): Promise<RegistryCheck> {
  const { registry, env = process.env, lang = 'en' } = options;
  const images = distinct(listed);
  const web = new WebClient(options);
  const client = new RegistryClient(registry, web, async () => options.login ?? savedLogin(registry, env));
  let done = 0;
  const examine = (image: Image): Promise<Verdict> =>
    verdictOn(image, client, options).finally(() => options.onProgress?.(++done, images.length));
  const verdicts = await client
    .greet()
    .then(() => inTurns(images, options.concurrency ?? 8, examine))
    .finally(() => web.close());
  const platform = platformName(options.platform);
  const check: RegistryCheck = {
    schemaVersion: 1,
    registry: baseOf(registry),
    platform,
    checked: images.length,
    present: verdicts.filter(({ is }) => is === 'present').length,
    missing: [],
    unknown: [],
    elsewhere: [],
  };
  for (const [i, verdict] of verdicts.entries()) {
    const image = (images[i] as Image).written;
    if (verdict.is === 'unknown') check.unknown.push({ image, reason: safe(verdict.reason[lang]) });
    else if (verdict.is !== 'present')
      check.missing.push({ image, reason: safe(lackOf(verdict, platform)[lang]), code: verdict.is });
    else if (verdict.elsewhere) check.elsewhere.push({ image, repository: verdict.elsewhere });
  }
  return check;
}
