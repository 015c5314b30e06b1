// No container engine runs in the lab, so this lays out the Containerfile's last stage by hand: the same files, link,
// user and entry point, on this machine's Node and its libraries in place of the base image.
import { readFileSync } from 'node:fs';

export const IMAGE_REPOSITORY = 'lab.invalid/kubevet';

export async function importImage(lab) {
  const recipe = readFileSync('Containerfile', 'utf8')
    .split(/^FROM /m)
    .at(-1);
  const instruction = (name) => new RegExp(`^${name} (.*)`, 'm').exec(recipe)[1];
  const { version, packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const dependencies = Object.keys(packages).filter((path) => path && !packages[path].dev && !packages[path].optional);
  const copies = [...recipe.matchAll(/^COPY --from=build \/kubevet\/(\S+) (\S+)/gm)].flatMap(([, from, to]) =>
    from === 'node_modules' ? dependencies.map((path) => [path, to + path.slice(from.length)]) : [[from, to]],
  );
  const config = {
    User: instruction('USER'),
    Entrypoint: JSON.parse(instruction('ENTRYPOINT')),
    Cmd: JSON.parse(instruction('CMD')),
    Env: ['PATH=/usr/local/bin:/usr/bin'],
  };
  const manifest = [{ Config: 'config.json', RepoTags: [`${IMAGE_REPOSITORY}:${version}`], Layers: ['layer.tar'] }];
  await lab.sh(`root=${lab.dir}/image/root
    put() { mkdir -p "$(dirname "$root$2")"; cp -rLT "$1" "$root$2"; }
    put '${process.execPath}' /usr/local/bin/node
    put /bin/busybox /usr/bin/env
    put /bin/busybox /usr/bin/ln
    for library in $(ldd '${process.execPath}' | grep -o '/[^ ]*'); do put "$library" "$library"; done
    ${copies.map(([from, to]) => `put '${from}' '${to}'`).join('\n')}
    PATH=/usr/bin:/usr/sbin chroot "$root" ${instruction('RUN')}
    cd "$root/.."
    tar -C root -cf layer.tar .
    jq -n --arg arch "$(dpkg --print-architecture)" --arg layer "sha256:$(sha256sum layer.tar | cut -c1-64)" \\
      '{architecture: $arch, os: "linux", config: ${JSON.stringify(config)}, rootfs: {type: "layers", diff_ids: [$layer]}}' >config.json
    echo '${JSON.stringify(manifest)}' >manifest.json
    tar -c manifest.json config.json layer.tar | ctr --namespace k8s.io images import --no-unpack -
    rm -r "$PWD"`);
}
