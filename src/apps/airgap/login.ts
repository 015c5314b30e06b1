import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../text/input-error.js';
import { MINUTE } from '../../text/time.js';
import { readSavedText } from '../fleet/given-files.js';
import { canonicalHost } from './image.js';
import { baseOf, type RegistryAddress } from './registry-address.js';

export interface Login {
  username: string;
  password: string;
}

const text = z.string().nullish();
const CONFIG = z.object({
  auths: z.record(z.string(), z.object({ auth: text, username: text, password: text })).nullish(),
  credsStore: text,
  credHelpers: z.record(z.string(), z.string()).nullish(),
});
const STORED = z.object({ Username: z.string(), Secret: z.string() });

export function parseJson<T>(json: string | Buffer, shape: z.ZodType<T>): T | undefined {
  try {
    return shape.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

function fromProgram(name: string, server: string, env: NodeJS.ProcessEnv): Login | undefined {
  const program = `docker-credential-${name}`;
  const { stdout, error } = spawnSync(program, ['get'], { input: server, env, encoding: 'utf8', timeout: MINUTE });
  if (error && !stdout)
    throw new InputError({
      en: `Docker's config names ${program}, which cannot be run. Install it, or give --username and --password-stdin`,
      zh: `Docker 配置指定的 ${program} 无法运行。请安装它，或改用 --username 和 --password-stdin`,
    });
  const stored = parseJson(stdout, STORED);
  return stored && { username: stored.Username, password: stored.Secret };
}

async function fromFile(path: string, registry: RegistryAddress, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const config = parseJson((await readSavedText(path)).trim() || '{}', CONFIG);
  if (!config)
    throw new InputError({
      en: `${path} is not valid. Log in again, or give --username and --password-stdin`,
      zh: `${path} 的内容无效。请重新登录，或改用 --username 和 --password-stdin`,
    });
  // Old clients wrote an address, and Podman may write a repository.
  const nameOf = (key: string): string => canonicalHost(key.replace(/^https?:\/\/([^/]+).*/, '$1'));
  const entries = Object.entries(config.auths ?? {});
  const [key = registry.host, entry] =
    [baseOf(registry), registry.host].flatMap((name) => entries.filter(([one]) => nameOf(one) === nameOf(name)))[0] ??
    [];
  const program = config.credHelpers?.[registry.host] ?? config.credsStore;
  const [, username = entry?.username, password = entry?.password] =
    /^([^:]*):(.*)$/s.exec(Buffer.from(entry?.auth ?? '', 'base64').toString()) ?? [];
  if (username && password) return { username, password };
  return program && /^[\w.-]+$/.test(program) ? fromProgram(program, key, env) : undefined;
}

/** What `docker login`, `podman login` or `skopeo login` saved for this registry, and for no other. */
export async function savedLogin(registry: RegistryAddress, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const files = [
    env.REGISTRY_AUTH_FILE,
    join(env.DOCKER_CONFIG || join(env.HOME || homedir(), '.docker'), 'config.json'),
    env.XDG_RUNTIME_DIR && join(env.XDG_RUNTIME_DIR, 'containers/auth.json'),
  ];
  for (const path of files) {
    const login = path && existsSync(path) ? await fromFile(path, registry, env) : undefined;
    if (login) return login;
  }
  return undefined;
}
